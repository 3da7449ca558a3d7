"""Whether the IMU can be trusted, judged from its own readings."""

from collections import deque
from collections.abc import Iterator
from math import hypot

from child_behavior.health import Finding, Level
from child_behavior.motion.cells import RATE_HZ, Cell, Resampler, Vector
from child_behavior.motion.types import GRAVITY

MIN_RATE_HZ, GOOD_RATE_HZ, MAX_RATE_HZ = 25, 100, 5000
_RATE_MARGIN = 0.96  # sensors' clocks are not exact
_GLANCE = 9  # cells
_STEADY = 45  # longer than a flight, in which a sensor without gravity reads 1 g
_LOST_AFTER, _NEVER_FOUND_AFTER = 75, 45
_PLAUSIBLE_G = (0.45, 8.0)
_LIGHT_G, _HEAVY_G = 0.8, 1.25  # at rest, a sensor with the right scale reads between these
_STUCK_G = 1e-9


class GravityCheck:
    """Gravity is the one known quantity, so it shows a wrong unit or a filtered topic."""

    def __init__(self) -> None:
        self._recent: deque[Cell] = deque(maxlen=_STEADY)
        self._found = self._doubted = False
        self._odd_cells = 0
        self.finding: Finding | None = None

    @property
    def fault(self) -> str:
        if self.finding:
            return self.finding.message
        return "The IMU has not yet shown gravity." if self._doubted else ""

    def add(self, cell: Cell) -> None:
        self._recent.append(cell)
        plausible = _PLAUSIBLE_G[0] < cell.resultant < _PLAUSIBLE_G[1]
        self._odd_cells = 0 if plausible else self._odd_cells + 1
        if self._found:
            if self._odd_cells < _LOST_AFTER:
                return
            self._found = False
        if self._shows_gravity(_STEADY if self._doubted else _GLANCE):
            self._found, self._doubted, self.finding = True, False, None
        elif self._odd_cells >= min(_GLANCE, len(self._recent)):
            self._doubted = True
            if self._odd_cells == _NEVER_FOUND_AFTER or self._odd_cells == _LOST_AFTER:
                self.finding = self._explain()
        elif len(self._recent) < _GLANCE:
            self._doubted = False

    def _shows_gravity(self, count: int) -> bool:
        cells = list(self._recent)[-count:]
        x, y, z, resultant, *_ = (sum(column) / count for column in zip(*cells, strict=True))
        return len(cells) == count and hypot(x, y, z) > 0.65 and 0.8 < resultant < 1.6

    def _explain(self) -> Finding:
        readings = sorted(cell.resultant * GRAVITY for cell in self._recent)
        typical = readings[len(readings) // 2]
        x, y, z = (sum(cell[axis] for cell in self._recent) / len(readings) for axis in range(3))
        start = f"Acceleration reads {typical:.2f} m/s² where gravity gives 9.81."
        if typical > GRAVITY:
            remedy = "Check the sensor's scale and motion.acceleration_unit."
            return Finding(Level.ERROR, "acceleration unit", f"{start} {remedy}")
        if typical > 0.8 and hypot(x, y, z) * GRAVITY > 0.5:
            remedy = "It seems to be in g: set motion.acceleration_unit to g."
            return Finding(Level.ERROR, "acceleration unit", f"{start} {remedy}")
        remedy = "Gravity seems to be removed: use the raw topic (imu/data_raw) or the raw columns."
        return Finding(Level.ERROR, "no gravity", f"{start} {remedy}")


class RestCheck:
    """A sensor at rest reads 1 g, with some noise. A coarse one may have none, so it only warns."""

    STEADY_CELLS, FROZEN_CELLS = 3 * RATE_HZ, 60 * RATE_HZ

    def __init__(self) -> None:
        self._steady_cells = self._frozen_cells = 0

    def add(self, cell: Cell) -> Finding | None:
        level = cell.resultant
        if _LIGHT_G < level < _HEAVY_G and cell.jump > _STUCK_G:  # nearly always, so it comes first
            self._steady_cells = self._frozen_cells = 0
            return None
        is_off = _PLAUSIBLE_G[0] < level < _LIGHT_G or _HEAVY_G < level < _PLAUSIBLE_G[1]
        is_steady = cell.jump < 0.1 * level and cell.spin < 1
        self._steady_cells = self._steady_cells + 1 if is_off and is_steady else 0
        self._frozen_cells = 0 if cell.jump > _STUCK_G else self._frozen_cells + 1
        if self._steady_cells >= self.STEADY_CELLS:
            message = (
                f"At rest the acceleration reads {level:.1f} g, so acts may be mistaken. "
                "Check the sensor's scale."
            )
            return Finding(Level.WARN, "acceleration scale", message)
        if self._frozen_cells >= self.FROZEN_CELLS:
            message = "The IMU's readings have not changed at all for a minute. It may be stuck."
            return Finding(Level.WARN, "frozen", message)
        return None


class GyroscopeCheck:
    """No toy turns six times a second while it feels just its weight. In deg/s it seems to."""

    def __init__(self) -> None:
        self._suspicion = 0.0
        self.in_degrees = False

    def add(self, cell: Cell) -> None:
        if cell.spin > (40 if 0.8 < cell.resultant < 1.2 else 125):
            self._suspicion += 1
        else:
            self._suspicion *= 0.998
        self.in_degrees = self.in_degrees or self._suspicion > 6

    def findings(self) -> Iterator[Finding]:
        if self.in_degrees:
            yield Finding(
                Level.WARN,
                "angular velocity unit",
                "Angular velocity is too large for rad/s, so the gyroscope is not used. "
                "If it is in deg/s, set motion.angular_velocity_unit to deg/s.",
            )


class ClippingCheck:
    """An axis that clips gives its largest reading again and again, to the last digit."""

    LEAST_G, HARMLESS_G, REPEATS = 1.9, 12.0, 3

    def __init__(self, to_g: float) -> None:
        self._to_g = to_g
        self._extremes: dict[tuple[int, bool], tuple[float, int]] = {}

    def add(self, acceleration: Vector) -> None:
        for axis, reading in enumerate(acceleration):
            size, side = abs(reading) * self._to_g, (axis, reading > 0)
            extreme, count = self._extremes.get(side, (self.LEAST_G, 0))
            if size >= extreme:
                self._extremes[side] = (size, count + 1 if size == extreme else 1)

    def findings(self) -> Iterator[Finding]:
        limits = [size for size, count in self._extremes.values() if count >= self.REPEATS]
        largest = max((size for size, _ in self._extremes.values()), default=0.0)
        if limits and 0.9 * largest < max(limits) < self.HARMLESS_G:
            yield Finding(
                Level.WARN,
                "clipping",
                f"The accelerometer clips at {max(limits):.1f} g, so hits look weaker than they "
                "are. Set its range to ±16 g if it has one.",
            )


def check_rate(resampler: Resampler) -> Finding | None:
    """Counts against cells, not time, so that one short gap does not look like a slow sensor."""
    samples, seconds = resampler.samples, resampler.cells / RATE_HZ
    if samples + 2 < _RATE_MARGIN * MIN_RATE_HZ * seconds:
        return too_slow(f"{resampler.rate_hz:.0f} Hz")
    if samples * _RATE_MARGIN > MAX_RATE_HZ * seconds:
        return Finding(
            Level.ERROR,
            "rate too high",
            f"The IMU's rate is above the limit of {MAX_RATE_HZ} Hz, or its stamps stand still. "
            "Check the stamps, or lower the rate.",
        )
    if seconds > 1 and samples + 4 < _RATE_MARGIN * GOOD_RATE_HZ * seconds:
        message = f"The IMU's rate is {samples / seconds:.0f} Hz. Below {GOOD_RATE_HZ} Hz"
        return Finding(Level.WARN, "low rate", f"{message} brief hits may be missed.")
    return None


def too_slow(rate: str) -> Finding:
    message = f"The IMU's rate is {rate}, below the least of {MIN_RATE_HZ} Hz."
    return Finding(Level.ERROR, "rate too low", f"{message} Raise it, best to {GOOD_RATE_HZ} Hz.")
