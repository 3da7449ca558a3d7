"""Each measurement as rows of the table, with its target."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks import analyze_speed, engagement_speed, latency, motion_speed, soak, suite_load
from benchmarks.facemesh_environment import facemesh_python

LATENCY_RUN_S = 200.0  # about 200 responses, so that a 99th percentile means something
FLAT_MB = 5.0


@dataclass(frozen=True)
class Inputs:
    scratch: Path
    clips: list[Path]


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    baseline: str
    ratio: str
    target: str
    met: bool


def _faster(work: str, ours: float, baseline: float, unit: str, least: float) -> Row:
    ratio = baseline / ours
    figures = (f"{ours:.3g} {unit}", f"{baseline:.4g} {unit}", f"{ratio:.1f} times faster")
    return Row(work, *figures, f"{least:g} times", ratio >= least)


def _within(work: str, ours: float, baseline: float, unit: str, most: float) -> Row:
    ratio = ours / baseline
    figures = (f"{ours:.3g} {unit}", f"{baseline:.3g} {unit}", f"{ratio:.2f} times")
    return Row(work, *figures, f"at most {most:g} times", ratio <= most)


def _under(work: str, ours: float, unit: str, limit: float) -> Row:
    return Row(work, f"{ours:.3g} {unit}", "", "", f"under {limit:g}", ours < limit)


def _none(work: str, count: int, among: str) -> Row:
    return Row(work, f"{count} {among}", "", "", "none", count == 0)


def window(_: Inputs) -> Iterator[Row]:
    ours, baseline = (1e3 * seconds for seconds in motion_speed.measure())
    yield _faster("One live window, against SciPy and scikit-learn", ours, baseline, "ms", 4)


def frame(inputs: Inputs) -> Iterator[Row]:
    speeds = engagement_speed.measure(inputs.clips, inputs.scratch, facemesh_python())
    ours = speeds["ours"]
    if mesh := speeds.get("facemesh"):
        yield _faster("One frame, against FaceMesh", ours.cpu_ms, mesh.cpu_ms, "ms", 1)
        own, theirs = (f"{speed.with_face} of {speed.frames}" for speed in (ours, mesh))
        yield Row("Frames with a face", own, theirs, "", "more", ours.with_face > mesh.with_face)
    else:
        yield Row("One frame, against FaceMesh", "", "cannot be installed", "", "", False)
    yield _faster("One frame, against the paper", ours.cpu_ms, speeds["paper"].cpu_ms, "ms", 10)


def reaction(inputs: Inputs) -> Iterator[Row]:
    relays = latency.of_bare_relays(inputs.scratch)
    for layout, one_process in (("a process a node", False), ("one process", True)):
        ours = latency.of_the_suite(
            inputs.scratch, inputs.clips[0], LATENCY_RUN_S, one_process=one_process
        )
        work = f"Sample to response, {layout}, {ours.count} responses:"
        yield _within(f"{work} median", ours.median_ms, relays.median_ms, "ms", 3)
        yield _within(f"{work} 99th percentile", ours.p99_ms, relays.p99_ms, "ms", 3)


def analyze(inputs: Inputs) -> Iterator[Row]:
    run = analyze_speed.one_hour(inputs.scratch)
    yield _faster(
        "analyze, an hour of IMU, against real time", run.wall_s, run.recorded_s, "s", 500
    )


def suite(inputs: Inputs) -> Iterator[Row]:
    load = suite_load.measure(inputs.scratch, inputs.clips[0])
    work = f"One-process suite at {load.frames_a_second:.1f} frames a second:"
    yield _under(f"{work} CPU", load.cores, "cores", 0.5)
    yield _under(f"{work} memory", load.memory_mb, "MB", 400)
    yield _none(f"{work} lost IMU samples", load.lost_samples, f"of {load.samples}")


def scaling(inputs: Inputs) -> Iterator[Row]:
    for kind, camera in (("IMU table", False), ("bag with pictures", True)):
        usual, tenfold = analyze_speed.ten_times(inputs.scratch, camera)
        work = f"Ten times the {kind} of {usual.recorded_s:.0f} s:"
        yield _within(f"{work} time", tenfold.wall_s, usual.wall_s, "s", 11)
        yield _within(f"{work} memory", tenfold.peak_mb, usual.peak_mb, "MB", 1.2)


def soak_hour(inputs: Inputs) -> Iterator[Row]:
    run = soak.measure(inputs.scratch, minutes=60)
    work = f"An hour's soak, {run.kills} kills:"
    yield _none(f"{work} crashes", len(run.crashed), "")
    yield _none(
        f"{work} invented events", run.invented_events, f"of {run.events} ({run.acts} acts)"
    )
    yield _none(f"{work} moves without senses", run.moves_while_senseless, f"of {run.moves}")
    yield _under(f"{work} largest growth of a node", max(run.growth_mb.values()), "MB", FLAT_MB)
