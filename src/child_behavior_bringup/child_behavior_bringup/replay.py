"""`./run replay`: a recording through the real nodes, in one process and with no `ros2 launch`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from child_behavior.cli.options import EngagementModel, MotionModel, Params, reads_recordings
from child_behavior.motion.settings import MotionSettings
from child_behavior.recordings import ReadOptions, open_recording
from child_behavior.settings import as_parameter_file
from child_behavior_bringup import nodes
from child_behavior_bringup.all_settings import GROUPS
from child_behavior_bringup.network import claim_replay_namespace
from child_behavior_ros.main import run

Rate = Annotated[
    float, typer.Option(min=0.01, max=1000, help="Playing speed, as a multiple of real time.")
]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Write the results to DIR/<recording's name>/.")
]


@reads_recordings
def command(
    recording: Annotated[Path, typer.Argument(help="A bag, an IMU table or a video.")],
    reading: ReadOptions,
    rate: Rate = 1.0,
    out: Out = None,
    params: Params = None,
    motion_model: MotionModel = None,
    engagement_model: EngagementModel = None,
) -> None:
    """Play a recording through the real nodes."""
    held = open_recording(recording, reading)
    motion = held.adapt(MotionSettings.from_file(params)).model_dump()
    changes = {
        "recording": reading.model_dump(),
        "motion": motion | ({"model": str(motion_model)} if motion_model else {}),
        "engagement": {"model": str(engagement_model)} if engagement_model else {},
    }
    senses = [nodes.FEATURES, nodes.CLASSIFIER, nodes.RESPONSE] if held.has_imu else []
    senses += [nodes.ENGAGEMENT] if held.has_frames else []
    play(recording, senses, params=params, rate=rate, out=out, changes=changes)


def play(
    recording: Path,
    listeners: Sequence[nodes.NodeEntry],
    *,
    params: Path | None,
    rate: float,
    out: Path | None,
    changes: Mapping[str, Mapping[str, object]],
) -> None:
    """Run the player, the monitor and `listeners`. `changes` lie on top of `params`, by group."""
    listeners = [*listeners, nodes.MONITOR]
    given = {group.group: group.from_file(params) for group in GROUPS}
    transport = given["engagement"].model_dump()["image_transport"]
    timeout_s = given["response"].model_dump()["imu_timeout_s"]
    for_replay: dict[str, Mapping[str, object]] = {
        "player": {
            "recording": str(recording),
            "rate": rate,
            "image_transport": transport,
            "wait_for": ",".join(node.name for node in listeners),
        },
        "camera": {"image_transport": transport},
        "monitor": {"follow_player": True, "log_folder": str(out or "")},
        # The watchdog runs in real time, so a slow replay would look like a silent IMU.
        "response": {"remember": False, "imu_timeout_s": min(timeout_s / min(rate, 1), 3600)},
    }
    settings = [
        group.changed(**{**for_replay.get(name, {}), **changes.get(name, {})})
        for name, group in given.items()
    ]
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "replay.yaml")
        file.write_text(as_parameter_file(*settings), encoding="utf-8")
        namespace = claim_replay_namespace()
        arguments = ["--ros-args", "-r", f"__ns:=/{namespace}", "--params-file", str(file)]
        arguments += nodes.replay_arguments(namespace)
        run(*nodes.threads([nodes.PLAYER, *listeners]), arguments=arguments)
