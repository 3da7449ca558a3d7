"""Noticing that an input has gone quiet. Only this uses the steady clock."""

import time
from collections.abc import Iterator

from rclpy.node import Node

from child_behavior.health import Finding, Level

SILENCE_S = 4.0


class Watchdog:
    def __init__(self) -> None:
        self._fed_at = time.monotonic()
        self.ever_fed = False

    def feed(self) -> None:
        self._fed_at = time.monotonic()
        self.ever_fed = True

    @property
    def quiet_s(self) -> float:
        """Seconds since the last `feed`, or since the start."""
        return time.monotonic() - self._fed_at


class SensorWatch(Watchdog):
    """Explains a silent or unstamped topic."""

    def __init__(self, node: Node, resolved_name: str, type_name: str) -> None:
        super().__init__()
        self._node = node
        self._name = resolved_name
        self._type_name = type_name
        self._unstamped = False

    def heard(self, *, stamped: bool) -> None:
        self.feed()
        self._unstamped = not stamped

    def findings(self) -> Iterator[Finding]:
        if self.quiet_s > SILENCE_S:
            yield Finding(Level.ERROR, f"silent {self._name}", self._explain_silence())
        elif self._unstamped:
            message = f"The stamps on {self._name} are zero, so arrival times are used."
            yield Finding(Level.WARN, f"unstamped {self._name}", message)

    def _explain_silence(self) -> str:
        # Raw and compressed pictures are listed together, since one is often taken for the other.
        family = self._type_name.replace("Compressed", "")
        others = [
            name
            for name, types in self._node.get_topic_names_and_types()
            if family in (kind.replace("Compressed", "") for kind in types)
            and name != self._name
            and self._node.count_publishers(name)
        ]
        choices = ", ".join(sorted(others)) or "none"
        return f"Nothing comes on {self._name}. Other topics of type {family}: {choices}."
