"""What the camera sees while the live benchmarks run."""

from pathlib import Path
from typing import Any

from child_behavior.engagement.types import Engagement
from child_behavior.simulation.portrait import portrait_scene
from support.recordings import write_video

FRAMES_A_SECOND = 30


def generated_video(folder: Path) -> Path:
    """For a machine with no real clips."""
    looks = [Engagement.ENGAGED, Engagement.DISENGAGED]
    pictures = [portrait_scene(look) for look in looks for _ in range(2 * FRAMES_A_SECOND)]
    path = folder / "portrait.mkv"
    write_video(path, pictures, [index / FRAMES_A_SECOND for index in range(len(pictures))])
    return path


def start_camera(graph: Any, video: Path) -> None:
    """The real driver, in a process of its own, looping the video."""
    settings = {"camera.device": video, "camera.rate_hz": FRAMES_A_SECOND}
    graph.start("child_behavior_drivers", "camera", settings)
