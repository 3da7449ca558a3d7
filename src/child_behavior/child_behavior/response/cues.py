"""Keeps cues apart, so that no run of events makes the toy chatter."""

from child_behavior.response.table import Rule


class Cues:
    def __init__(self, gap_ns: int) -> None:
        self._gap_ns = gap_ns
        self._quiet_until = 0
        self._given_at: dict[str, int] = {}

    def note(self, now: int, cue: str) -> None:
        self._given_at[cue] = now
        self._quiet_until = now + self._gap_ns

    def ready(self, now: int) -> bool:
        return now >= self._quiet_until

    def offer(self, now: int, rule: Rule | None) -> str:
        """The rule's cue, if it may come now. It is never put off: a late one means nothing."""
        if rule is None or not self.ready(now):
            return ""
        last = self._given_at.get(rule.cue)
        return rule.cue if last is None or now - last >= rule.duration_ns else ""
