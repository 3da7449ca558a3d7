"""Cells -> sliding windows of features."""

from dataclasses import dataclass

import numpy as np

from child_behavior.motion.cells import RATE_HZ, Cell
from child_behavior.motion.features import CONTEXT, HOP, PEAK, FeatureSet, paper_statistics
from child_behavior.motion.flight import FlightTracker
from child_behavior.motion.rest import RestTracker
from child_behavior.motion.types import GRAVITY, MotionFeatures

_CHANNELS = len(Cell._fields)
# Picks one window, as (channel, cell), from before an index into the cells' flat values.
_WINDOW_OFFSETS = np.arange(-CONTEXT * _CHANNELS, 0).reshape(CONTEXT, _CHANNELS).T.copy()
_ENOUGH_SAMPLES_A_CELL = 2.5  # faster sensors all look alike to the model


@dataclass(slots=True)
class _Mark:
    stamp_ns: int
    end: int
    memory: tuple[float, ...]
    has_gyroscope: bool
    handled: bool
    restarted: bool
    fault: str


class SlidingWindows:
    """Windows are marked as the cells come, and their features are computed together."""

    _since_spin: int
    _flight: FlightTracker
    _rest: RestTracker

    def __init__(self, feature_set: FeatureSet, rest_tolerance_g: float) -> None:
        self._feature_set = feature_set
        self._rest_tolerance_g = rest_tolerance_g
        self._old_values = np.zeros(0)
        self._new_values: list[float] = []
        self.waiting: list[_Mark] = []
        self._begin(Cell(0, 0, 0, 0, 0, 0, 0, 0))

    def restart(self) -> None:
        self._cells = 0

    def add(self, cell: Cell) -> bool:
        """Whether this cell completes a window."""
        if not self._cells:
            self._begin(cell)
        self._cells += 1
        self._since_spin = 0 if cell.spin else self._since_spin + 1
        self._new_values.extend(cell)
        self._flight.add(cell)
        self._rest.add(cell)
        return self._cells % HOP == 0

    def mark(self, stamp_ns: int, rate_hz: float, fault: str) -> None:
        """Note a window that ends with the newest cell."""
        has_gyroscope = self._since_spin < CONTEXT
        memory = (
            *self._flight.features(),
            *self._rest.features(),
            has_gyroscope,
            min(rate_hz / RATE_HZ, _ENOUGH_SAMPLES_A_CELL),
            min(self._cells, CONTEXT) / RATE_HZ,
        )
        end = len(self._old_values) + len(self._new_values)
        handled, restarted = self._rest.handled, self._cells <= HOP
        self.waiting.append(_Mark(stamp_ns, end, memory, has_gyroscope, handled, restarted, fault))

    def take(self) -> list[MotionFeatures]:
        """The windows that were marked since the last call."""
        if not self.waiting:
            return []
        marks, self.waiting = self.waiting, []
        cells = np.concatenate([self._old_values, self._new_values])
        self._old_values, self._new_values = cells[-CONTEXT * _CHANNELS :], []
        windows = cells.take(np.array([[[mark.end]] for mark in marks]) + _WINDOW_OFFSETS)
        statistics = paper_statistics(windows)
        memory = np.array([mark.memory for mark in marks])
        values = self._feature_set.compute(windows, statistics, memory).astype(np.float32)
        statistics[:, 2] = windows[:, PEAK, -HOP:].max(1) * GRAVITY
        shown = statistics[:, :3].astype(np.float32).tolist()
        return [
            MotionFeatures(
                mark.stamp_ns,
                kurtosis,
                sma,
                peak,
                self._feature_set.name,
                row,
                mark.has_gyroscope,
                mark.handled,
                mark.restarted,
                mark.fault,
            )
            for mark, (kurtosis, sma, peak), row in zip(marks, shown, values, strict=True)
        ]

    def _begin(self, first: Cell) -> None:
        """The unknown past is filled with the first cell, and `history_s` says how much is real."""
        self._new_values.extend(first._replace(peak=first.resultant, jump=0.0) * CONTEXT)
        self._cells, self._since_spin = 0, CONTEXT
        self._flight = FlightTracker()
        self._rest = RestTracker(first, self._rest_tolerance_g)
