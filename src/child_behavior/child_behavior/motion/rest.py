"""Remembers the last time that the toy lay still, and what has happened to it since."""

from math import dist, hypot

from child_behavior.motion.cells import RATE_HZ, Cell
from child_behavior.motion.types import GRAVITY

SETTLE_CELLS = 9  # this long without movement is a rest
NUDGE_CELLS = 36  # a shorter disturbance that leaves the toy as it lay does not end the rest
NUDGE_TILT_G = 0.1
HANDLED_CELLS = 30
LONG_REST_CELLS = 90
MEMORY_CELLS = 150

# Each feature's name, and the size below which differences do not matter.
FEATURES = {
    "moving_s": 0.2,
    "still_s": 0.1,
    "rest_s": 0.5,
    "rest_waver": 0.005,
    "rest_drift": 0.002,
    "rest_spin": 0.05,
    "tilt": 0.02,
    "tilt_so_far": 0.02,
    "lift_speed": 0.05,
    "lift_height": 0.02,
    "sink_speed": 0.05,
}
_NO_REST = (MEMORY_CELLS / RATE_HZ,) + (0.0,) * (len(FEATURES) - 1)


class RestTracker:
    _speed: float
    _top_speed: float
    _least_speed: float

    def __init__(self, first: Cell, tolerance_g: float) -> None:
        self._tolerance_g = tolerance_g
        self._quick = self._slow = self._lying = (first.x, first.y, first.z)
        self._waver = 0.0
        self._still_cells = self._rest_cells = self._moving_cells = 0
        self._ever_moved = False
        self._rest_waver = self._rest_drift = self._rest_spin = 0.0
        self._forget_movement()

    @property
    def handled(self) -> bool:
        return self._ever_moved and self._still_cells < HANDLED_CELLS

    def add(self, cell: Cell) -> None:
        x, y, z = now = cell[:3]
        (qx, qy, qz), (sx, sy, sz) = self._quick, self._slow
        self._waver += 0.3 * (dist(now, self._slow) - self._waver)
        self._quick = (qx + 0.4 * (x - qx), qy + 0.4 * (y - qy), qz + 0.4 * (z - qz))
        self._slow = (sx + 0.15 * (x - sx), sy + 0.15 * (y - sy), sz + 0.15 * (z - sz))
        if self._waver < self._tolerance_g:
            self._still_cells += 1
        else:
            self._still_cells, self._ever_moved = 0, True
        if self._still_cells >= SETTLE_CELLS:
            self._rest(cell)
        elif self._ever_moved and self._moving_cells < MEMORY_CELLS:
            self._move(cell)

    def features(self) -> tuple[float, ...]:
        if not self._rest_cells or self._moving_cells >= MEMORY_CELLS:
            return _NO_REST
        return (
            self._moving_cells / RATE_HZ,
            min(self._still_cells, SETTLE_CELLS) / RATE_HZ,
            self._rest_cells / RATE_HZ,
            self._rest_waver,
            self._rest_drift,
            self._rest_spin,
            dist(self._slow, self._lying),
            self._tilt_so_far,
            self._top_speed,
            min(max(self._height, 0.0), 1.0),
            -self._least_speed,
        )

    def _rest(self, cell: Cell) -> None:
        if self._moving_cells:
            if self._moving_cells > NUDGE_CELLS or dist(self._slow, self._lying) > NUDGE_TILT_G:
                self._rest_cells = 0
            self._forget_movement()
        self._rest_cells = min(self._rest_cells + 1, LONG_REST_CELLS)
        # A hand that holds still trembles and drifts more than a floor does.
        weight = 1 / min(self._rest_cells, RATE_HZ)
        self._rest_waver += weight * (self._waver - self._rest_waver)
        self._rest_drift += weight * (dist(self._quick, self._slow) - self._rest_drift)
        self._rest_spin += weight * (cell.spin - self._rest_spin)
        self._lying = self._slow

    def _move(self, cell: Cell) -> None:
        self._moving_cells += 1
        self._tilt_so_far += dist(self._slow, self._lying) / RATE_HZ
        # The resultant follows vertical acceleration however the toy turns. The leak stops drift.
        upward = (cell.resultant - hypot(*self._lying)) * GRAVITY
        self._speed = 0.97 * self._speed + upward / RATE_HZ
        self._height += self._speed / RATE_HZ
        self._top_speed = max(self._top_speed, self._speed)
        self._least_speed = min(self._least_speed, self._speed)

    def _forget_movement(self) -> None:
        self._moving_cells = 0
        self._tilt_so_far = self._speed = self._height = 0.0
        self._top_speed = self._least_speed = 0.0
