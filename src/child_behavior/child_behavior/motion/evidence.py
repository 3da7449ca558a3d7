"""What the physical features say of an act, whatever the classifier thinks of it."""

from collections.abc import Callable

from child_behavior.motion.types import Handling

Read = Callable[[str], float]  # a feature by its name, in its own unit

_ONSETS: dict[str, tuple[str, ...]] = {
    Handling.HIT: ("jolt_age_s",),
    Handling.DROP: ("flight_age_s", "flight_s"),
    Handling.THROW: ("flight_age_s", "flight_s"),
    Handling.PICKUP: ("moving_s",),
}
_USUAL_ONSET_S = 0.5
_LEAST_JOLT_G = 1.0
_LEAST_BLOW_G = 1.9  # of the resultant: 3 g against gravity, or all that a 2 g sensor shows
_SEES_EVERY_BLOW = 2.4  # samples a cell
_LEAST_FLIGHT_S, _LEAST_LANDING_G, _FREE_FALL_G = 0.13, 1.5, 0.2
_LAUNCH_G, _CRASH_G = 2.0, 3.0


def onset_s(label: str, read: Read) -> float:
    """How long ago such an act began."""
    if label not in _ONSETS or (label == Handling.PICKUP and not read("rest_s")):
        return min(_USUAL_ONSET_S, read("history_s"))
    return sum(map(read, _ONSETS[label]))


def allows(label: str, read: Read) -> bool:
    """No hit without a blow, and no drop or throw without a flight.

    A network can be sure of either on movement that is unlike all it has learnt from.
    """

    def peak(*cells_ago: int) -> float:
        return max(read(f"peak_{cells}_cells_ago") for cells in cells_ago)

    if label == Handling.HIT:
        strong = peak(9, 6) >= _LEAST_BLOW_G or read("samples_a_cell") < _SEES_EVERY_BLOW
        return strong and read("jolt_jump_0") >= _LEAST_JOLT_G
    if label in (Handling.DROP, Handling.THROW):
        # A slow sensor can miss the landing, but no hand makes a toy this weightless.
        ended = read("landing_peak") >= _LEAST_LANDING_G or read("flight_level") < _FREE_FALL_G
        flew = ended and read("flight_s") >= _LEAST_FLIGHT_S
        # A tumble can hide the flight, but not the launch before it and the crash after it.
        return flew or (peak(48, 30, 18) >= _LAUNCH_G and read("jolt_jump_0") >= _CRASH_G)
    return True
