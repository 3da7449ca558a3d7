"""The engagement chain of one recording."""

from child_behavior.engagement.estimator import EngagementEstimator
from child_behavior.engagement.settings import EngagementSettings
from child_behavior.engagement.types import Engagement, EngagementState, Frame
from child_behavior.health import Finding, Level
from child_behavior.models.faces import FaceModelsMissingError


class Vision:
    """Without the face models it says `unknown`, unless there is nothing but vision to do."""

    def __init__(self, settings: EngagementSettings, *, required: bool) -> None:
        self.estimator: EngagementEstimator | None = None
        self._missing = ""
        try:
            self.estimator = EngagementEstimator(settings)
        except FaceModelsMissingError as error:
            if required:
                raise
            self._missing = f"Engagement is unknown. {error}"

    def process(self, frame: Frame) -> EngagementState | None:
        if self.estimator:
            return self.estimator.process(frame)
        return EngagementState(frame.stamp_ns, Engagement.UNKNOWN, self._missing)

    def findings(self) -> list[Finding]:
        if self.estimator:
            return list(self.estimator.findings())
        return [Finding(Level.WARN, "no face models", self._missing)]
