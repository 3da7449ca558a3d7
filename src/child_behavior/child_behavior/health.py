"""What is wrong with a sensor or a recording: diagnostics live, warnings offline."""

from dataclasses import dataclass
from enum import IntEnum


class Level(IntEnum):
    """The values are those of diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1
    ERROR = 2


@dataclass(frozen=True, slots=True)
class Finding:
    level: Level
    kind: str  # a fixed word such as "clipping"; the message may hold changing figures
    message: str
