"""One recording through the same core as the nodes run."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from child_behavior import __version__
from child_behavior.clock import to_ns, to_seconds
from child_behavior.engagement.types import EngagementState, Frame
from child_behavior.errors import InputError
from child_behavior.health import Finding, Level
from child_behavior.models.folder import Model
from child_behavior.motion.classifier import BehaviorClassifier
from child_behavior.motion.extractor import FeatureExtractor
from child_behavior.motion.types import GRAVITY, BehaviorState, ImuBlock, MotionFeatures
from child_behavior.pipeline.configuration import Configuration
from child_behavior.pipeline.summary import ModelUsed, Notice, Summary
from child_behavior.pipeline.totals import Tally
from child_behavior.pipeline.trace import Trace
from child_behavior.recordings import Recording
from child_behavior.recordings.timeline import Extent, is_jump
from child_behavior.response.policy import Policy
from child_behavior.response.types import Alert, Response
from child_behavior.results import ResultWriter

if TYPE_CHECKING:
    from child_behavior.pipeline.vision import Vision


class Listener:
    """Hears the results as they come. A subclass overrides what it needs."""

    def on_behavior(self, window: MotionFeatures, state: BehaviorState) -> None: ...

    def on_engagement(self, frame: Frame, state: EngagementState) -> None: ...

    def on_response(self, response: Response) -> None: ...

    def on_alert(self, alert: Alert) -> None: ...


def analyze_recording(
    recording: Recording,
    configuration: Configuration,
    folder: Path,
    listeners: Sequence[Listener] = (),
) -> Summary:
    """Write the three tables and the acceleration trace into `folder`."""
    with ResultWriter(folder, recording.origin_ns) as tables:
        analysis = _Analysis(recording, configuration, tables, listeners)
        for item in recording.stream():
            analysis.add(item)
        summary = analysis.summary()
    analysis.trace.write(folder)
    return summary


class _Analysis:
    def __init__(
        self,
        recording: Recording,
        configuration: Configuration,
        tables: ResultWriter,
        listeners: Sequence[Listener],
    ) -> None:
        self._recording = recording
        self._settings = settings = replace(
            configuration, motion=recording.adapt(configuration.motion)
        )
        self._tables = tables
        self._listeners = listeners
        self._extractor = FeatureExtractor(settings.motion)
        self._classifier = BehaviorClassifier(settings.motion)
        self._vision: Vision | None = None
        if recording.has_frames:
            from child_behavior.pipeline import vision  # slow to load

            self._vision = vision.Vision(settings.engagement, required=not recording.has_imu)
        self._policy = Policy(settings.response)
        self._timeout_ns = to_ns(settings.response.imu_timeout_s)
        self._heard_ns: int | None = None
        self._findings: dict[str, Finding] = {}
        self._extent = Extent()
        self._tally = Tally(self._classifier.model.card.classes)
        in_g = settings.motion.acceleration_unit == "g"
        self.trace = Trace(recording.origin_ns, GRAVITY if in_g else 1.0)

    def add(self, item: ImuBlock | Frame) -> None:
        self._extent.add(item)
        if isinstance(item, ImuBlock):
            self._feel(item)
        elif self._vision:
            self._see(item, self._vision)

    def _feel(self, block: ImuBlock) -> None:
        self.trace.add(block)
        windows = self._extractor.push(block)
        for window, state in zip(windows, self._classifier.classify(windows), strict=True):
            self._watch(state.stamp_ns)
            self._heard_ns = state.stamp_ns
            self._tables.add_behavior(state)
            self._tally.add_behavior(state)
            for listener in self._listeners:
                listener.on_behavior(window, state)
            self._respond(self._policy.on_behavior(state))
        self._note(self._extractor.findings())

    def _see(self, frame: Frame, vision: "Vision") -> None:
        self._watch(frame.stamp_ns)
        if state := vision.process(frame):
            self._policy.on_engagement(state)
            self._tables.add_engagement(state)
            self._tally.add_engagement(state)
            for listener in self._listeners:
                listener.on_engagement(frame, state)
        self._note(vision.findings())

    def _watch(self, now_ns: int) -> None:
        """The response node's watchdog, with the recording's time for its steady clock."""
        quiet_ns = 0 if self._heard_ns is None else now_ns - self._heard_ns
        if quiet_ns > self._timeout_ns and not is_jump(quiet_ns):
            self._heard_ns = None
            self._respond(self._policy.on_imu_silent())

    def _respond(self, responses: Sequence[Response]) -> None:
        for response in responses:
            self._tables.add_response(response)
            self._tally.add_response(response)
            for listener in self._listeners:
                listener.on_response(response)
        for alert in self._policy.take_alerts():
            self._tally.alerts += 1
            for listener in self._listeners:
                listener.on_alert(alert)

    def _note(self, findings: Iterable[Finding]) -> None:
        self._findings.update((finding.kind, finding) for finding in findings)

    def summary(self) -> Summary:
        recording, extent, settings = self._recording, self._extent, self._settings
        if extent.is_empty:
            raise InputError(f"{recording.path}: holds nothing between --start and --end.")
        self._note(finding for finding in self._policy.findings() if finding.level < Level.ERROR)
        groups = (recording.options, settings.motion, settings.engagement, settings.response)
        models = {"motion": _model_used(self._classifier.model)} if recording.has_imu else {}
        if self._vision and self._vision.estimator:
            models["engagement"] = _model_used(self._vision.estimator.model)
        totals = self._tally.totals(extent.duration_ns)
        gaps_ns = self._tally.gaps_ns(extent.first_ns, extent.last_ns)
        return Summary(
            version=__version__,
            name=recording.name,
            recording=str(recording.path.absolute()),
            video=str(recording.video.absolute()) if recording.video else "",
            video_start_s=self._seconds(recording.first_frame_ns or recording.origin_ns),
            origin_ns=recording.origin_ns,
            start_s=self._seconds(extent.first_ns),
            end_s=self._seconds(extent.last_ns),
            duration_s=to_seconds(extent.duration_ns),
            gaps=tuple((self._seconds(a), self._seconds(b)) for a, b in gaps_ns),
            has_imu=recording.has_imu,
            has_frames=recording.has_frames,
            partial=recording.partial,
            problem=self._problem(totals.frames),
            warnings=tuple(map(_notice, [*recording.findings, *self._findings.values()])),
            totals=totals,
            settings={group.group: group.model_dump(mode="json") for group in groups},
            models=models,
        )

    def _problem(self, frames: int) -> str:
        """A recording with no events must not pass for a calm one when its IMU was unusable."""
        if self._tally.faulty_windows > self._tally.trusted_windows:
            errors = [f.message for f in self._findings.values() if f.level == Level.ERROR]
            return errors[0] if errors else self._tally.fault
        if not (self._tally.trusted_windows or frames) and self._recording.has_imu:
            return "It is too short to be analysed."
        if not self._recording.has_imu and not frames:
            return " ".join(
                ["No frame can be used.", *(f.message for f in self._findings.values())]
            )
        return ""

    def _seconds(self, stamp_ns: int) -> float:
        return to_seconds(stamp_ns - self._recording.origin_ns)


def _model_used(model: Model[Any]) -> ModelUsed:
    return ModelUsed(
        name=model.folder.name,
        sha256=model.sha256,
        classes=model.card.classes,
        training_data=model.card.training_data,
    )


def _notice(finding: Finding) -> Notice:
    return Notice(
        level="error" if finding.level == Level.ERROR else "warning",
        kind=finding.kind,
        message=finding.message,
    )
