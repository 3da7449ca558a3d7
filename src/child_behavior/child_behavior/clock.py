"""Time is integer nanoseconds, and comes in with the data."""

NS_PER_S = 1_000_000_000


def to_ns(seconds: float) -> int:
    return round(seconds * NS_PER_S)


def to_seconds(nanoseconds: int) -> float:
    return nanoseconds / NS_PER_S
