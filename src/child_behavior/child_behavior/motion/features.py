"""Windows of cells -> the model's inputs. Every function takes many windows at once.

The sums are in float64 and the result is rounded to float32, which hides the last-digit
differences between NumPy's code for one window and for many.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from child_behavior.motion import evidence, flight, rest
from child_behavior.motion.cells import RATE_HZ, Cell

Array = NDArray[np.float64]

WINDOW = 25  # cells, as in the paper
CONTEXT = 48  # cells that the other features look back on
HOP = 3
RESULTANT, PEAK, JUMP, SPIN, AXIS_SPIN = range(3, len(Cell._fields))

# Of the parts of the context: recent ones are short.
_STARTS = np.array([0, 18, 30, 36, 39, 42, 45])
_WIDTHS = np.diff(_STARTS, append=CONTEXT)
_JOLT_AGES = range(3, 9)  # a jolt is judged once a little of what follows it is known
_AROUND_JOLT = np.arange(-14, 4)
_JOLT = 14
_LAGS = np.arange(1, 14)
_LAGGED = np.arange(CONTEXT - 15, CONTEXT) - _LAGS[:, None]
_BANDS_HZ = np.array([1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14])
_BRIEF_BANDS_HZ = np.array([2, 4, 6, 9, 13])


def _waves(cells: int, bands_hz: NDArray[np.int_]) -> Array:
    """Tapered complex waves over the newest cells, blind to a constant such as gravity."""
    taper = np.sqrt(np.hanning(cells + 2)[1:-1])
    waves = np.exp(2j * np.pi * bands_hz[:, None] * np.arange(cells) / RATE_HZ)
    waves = (waves - np.average(waves, axis=1, weights=taper)[:, None]) * taper / taper.sum()
    return np.pad(
        np.stack([waves.real, waves.imag], axis=1), ((0, 0), (0, 0), (CONTEXT - cells, 0))
    )


_WAVES = np.concatenate([_waves(30, _BANDS_HZ), _waves(15, _BRIEF_BANDS_HZ)]).reshape(-1, CONTEXT)


def paper_statistics(windows: Array) -> Array:
    """Kurtosis, SMA, skewness and standard deviation over the paper's window: (n, 4)."""
    resultant = windows[:, PEAK, -WINDOW:]
    deviation = resultant - resultant.sum(1, keepdims=True) / WINDOW
    square = deviation * deviation
    # A constant has no kurtosis. The tiny floor makes it 0, and not NaN.
    variance = square.sum(1) / WINDOW + 1e-18
    spread = np.sqrt(variance)
    statistics = np.empty((len(windows), 4))
    statistics[:, 0] = (square * square).sum(1) / (WINDOW * variance * variance)
    statistics[:, 1] = windows[:, AXIS_SPIN, -WINDOW:].sum(1) / WINDOW
    statistics[:, 2] = (square * deviation).sum(1) / (WINDOW * variance * spread)
    statistics[:, 3] = spread
    return statistics


def _course(windows: Array) -> list[Array]:
    """How the level and the unrest went, part by part."""
    means = np.add.reduceat(windows[:, RESULTANT : SPIN + 1], _STARTS, axis=2) / _WIDTHS
    highs = np.maximum.reduceat(windows[:, PEAK : JUMP + 1], _STARTS, axis=2)
    lows = np.minimum.reduceat(windows[:, RESULTANT], _STARTS, axis=1)
    return [means[:, 0], means[:, 2], highs[:, 0], highs[:, 1], lows, means[:, 3, 1::2]]


def _jolt(windows: Array) -> list[Array]:
    """The shape of the sharpest recent change, lined up so that its age does not matter."""
    ages = windows[:, JUMP, -_JOLT_AGES.start - 1 : -_JOLT_AGES.stop - 1 : -1].argmax(1)
    ages = ages[:, None] + _JOLT_AGES.start
    around = windows[np.arange(len(windows))[:, None], :, CONTEXT - 1 - ages + _AROUND_JOLT]
    moved = around[:, _JOLT - 1 :, :3] - around[:, _JOLT - 3, None, :3]
    earlier = around[:, : _JOLT - 2, JUMP]
    return [
        ages / RATE_HZ,
        around[:, _JOLT - 2 :, JUMP],
        around[:, _JOLT - 2 : _JOLT + 2, PEAK],
        np.sqrt((moved * moved).sum(2)),
        earlier.sum(1, keepdims=True) / (_JOLT - 2),
        earlier.max(1, keepdims=True),
    ]


def _rhythm(windows: Array) -> list[Array]:
    """The spectrum of the acceleration vector, and how well it repeats itself."""
    vectors = windows[:, :3]
    parts = _WAVES @ vectors.transpose(0, 2, 1)
    power = (parts * parts).reshape(len(windows), -1, 6).sum(2)
    shares = power[:, : len(_BANDS_HZ)] + 1e-5
    shares /= shares.sum(1, keepdims=True)
    centroid = shares @ _BANDS_HZ[:, None]
    entropy = -(shares * np.log(shares)).sum(1, keepdims=True)
    changes = vectors.take(_LAGGED, axis=2) - vectors[:, :, None, -_LAGGED.shape[1] :]
    apart = np.einsum("nalc,nalc->nl", changes, changes) / _LAGGED.shape[1] + 1e-4
    widest = np.maximum.accumulate(apart, axis=1)
    aperiodicity = (apart / widest).min(1, keepdims=True)
    return [np.sqrt(power), centroid, entropy, np.sqrt(widest[:, 2::5]), aperiodicity]


def _each(name: str, suffixes: object, floor: float) -> dict[str, float]:
    return {f"{name}_{suffix}": floor for suffix in np.asarray(suffixes)}


_AGO = [f"{cells}_cells_ago" for cells in CONTEXT - _STARTS]
# Each feature's name, and the size below which differences do not matter.
_FLOORS = {
    "kurtosis": 1.0,
    "skewness": 5.0,  # which is never below -5 in 25 cells
    "spread": 0.01,
    **_each("level", _AGO, 0.3),
    **_each("unrest", _AGO, 0.02),
    **_each("peak", _AGO, 0.3),
    **_each("jump", _AGO, 0.05),
    **_each("low", _AGO, 0.3),
    **_each("spin", _AGO[1::2], 0.2),
    "jolt_age_s": 0.3,
    **_each("jolt_jump", range(-2, 4), 0.2),
    **_each("jolt_peak", range(-2, 2), 0.3),
    **_each("jolt_moved", range(-1, 4), 0.2),
    "unrest_before_jolt": 0.05,
    "jump_before_jolt": 0.1,
    **_each("amplitude_hz", _BANDS_HZ, 0.03),
    **_each("brief_amplitude_hz", _BRIEF_BANDS_HZ, 0.03),
    "spectral_centroid": 1.0,
    "spectral_entropy": 1.0,
    **_each("stroke_within_cells", _LAGS[2::5], 0.1),
    "aperiodicity": 0.1,
    **flight.FEATURES,
    **rest.FEATURES,
    "has_gyroscope": 1.0,
    "samples_a_cell": 1.0,
    "history_s": 0.5,
}
_FLOOR_VALUES = np.array(list(_FLOORS.values()))
_INDEX = {name: index for index, name in enumerate(_FLOORS)}


def _physics(windows: Array, statistics: Array, memory: Array) -> Array:
    """Each feature is log(1 + value / floor), since what matters spans 0.01 g to 20 g."""
    shape = (statistics[:, :1], statistics[:, 2:])
    columns = [*shape, *_course(windows), *_jolt(windows), *_rhythm(windows), memory]
    values: Array = np.log1p(np.concatenate(columns, axis=1) / _FLOOR_VALUES)
    return values


def _reader(values: NDArray[np.float32]) -> evidence.Read:
    return lambda name: round(math.expm1(values[_INDEX[name]]) * _FLOORS[name], 3)


@dataclass(frozen=True)
class FeatureSet:
    """A layout that models are trained on. Once released it never changes; a new one is added."""

    name: str
    features: tuple[str, ...]
    compute: Callable[[Array, Array, Array], Array]  # of windows, statistics and trackers' memory
    onset_s: Callable[[str, NDArray[np.float32]], float]  # how long ago such an act began
    allows: Callable[[str, NDArray[np.float32]], bool] = lambda label, values: True


PHYSICS = FeatureSet(
    "physics-1",
    tuple(_FLOORS),
    compute=_physics,
    onset_s=lambda label, values: evidence.onset_s(label, _reader(values)),
    allows=lambda label, values: evidence.allows(label, _reader(values)),
)
PAPER = FeatureSet(
    "paper-1",
    ("kurtosis", "sma"),
    compute=lambda windows, statistics, memory: statistics[:, :2],
    onset_s=lambda label, values: WINDOW / RATE_HZ / 2,
)
FEATURE_SETS = {feature_set.name: feature_set for feature_set in (PHYSICS, PAPER)}
