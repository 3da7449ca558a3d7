"""What the robot does, and what it tells the adult."""

from dataclasses import dataclass
from enum import StrEnum


class Mode(StrEnum):
    PLAY = "play"
    INVITE = "invite"  # calling a disengaged child back
    REST = "rest"  # the invitations are used up
    PAUSE = "pause"  # quiet after rough handling
    HOLD = "hold"  # stopped by an adult
    FAULT = "fault"  # stopped because the IMU chain is silent or cannot be trusted
    OBSERVE = "observe"  # set to watch and not to react


@dataclass(frozen=True, slots=True)
class Response:
    """The robot's state after a change. The fields are those of RobotResponse.msg."""

    stamp_ns: int
    sequence: int
    mode: str
    cause: str
    reason: str
    cue: str
    cue_sequence: int
    speed_scale: float

    @property
    def new_cue(self) -> str:
        """The cue that this very change gave, if any."""
        return self.cue if self.cue_sequence == self.sequence else ""


@dataclass(frozen=True, slots=True)
class Alert:
    """The fields are those of Alert.msg."""

    stamp_ns: int
    id: str
    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Session:
    """One child's time with the toy. The fields are those of Session.msg."""

    stamp_ns: int
    id: str
    participant: str
    condition: str
