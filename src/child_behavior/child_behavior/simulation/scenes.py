"""Random scenes of play, each with its own toy, hand and sensor."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from child_behavior.motion.types import ImuBlock
from child_behavior.simulation import acts, harmless
from child_behavior.simulation.body import Label, Move, Toy, feel
from child_behavior.simulation.imu import Imu
from child_behavior.simulation.shapes import log_uniform

SCENE_S = 30.0  # about: the last move is finished
_ON_THE_FLOOR = (harmless.pat, harmless.motors, harmless.push_along)
_IN_HAND = (
    *(harmless.turn_over, harmless.walk, harmless.run, harmless.swing, harmless.pat) * 2,
    *(harmless.jump, harmless.rock, harmless.rock, harmless.whirl, harmless.hug, harmless.motors),
    *(harmless.flail, harmless.heave) * 2,
)


@dataclass(frozen=True)
class Scene:
    name: str
    samples: ImuBlock  # stamps start at zero
    labels: list[Label]


def scenes(minutes: float, seed: int) -> Iterator[Scene]:
    """More minutes with the same seed begin with the same scenes."""
    for number in range(scene_count(minutes)):
        random = np.random.default_rng([seed, number])
        toy = Toy.any(random)
        truth, labels = feel(_Play(random, toy).moves(), toy, random)
        yield Scene(f"simulated_{number:04}", Imu.any(random).record(truth, random), labels)


def scene_count(minutes: float) -> int:
    return int(np.ceil(minutes * 60 / SCENE_S))


class _Play:
    def __init__(self, random: Generator, toy: Toy) -> None:
        self._random, self._toy = random, toy
        self._held = bool(random.random() < 0.4)

    def moves(self) -> list[Move]:
        random = self._random
        moves = [Move(random.uniform(0.2, 1.5), self._hand() if self._held else 0)]
        while sum(move.seconds for move in moves) < SCENE_S - 2:
            moves += self._in_hand() if self._held else self._on_the_floor()
        return [*moves, Move(0.6, self._hand() if self._held else 0)]

    def _hand(self) -> float:
        return log_uniform(self._random, 0.008, 0.12)

    def _on_the_floor(self) -> list[Move]:
        random, toy = self._random, self._toy
        rest, choice = Move(log_uniform(random, 0.8, 4)), random.random()
        if choice < 0.5:
            self._held = True
            return [rest, acts.pickup(random, toy, self._hand())]
        if choice < 0.63:
            return [rest, acts.hit(random, toy, 0)]
        if choice < 0.67:
            edge = harmless.push_along(random, toy, 0)
            return [rest, edge, *acts.drop(random, toy, 0, random.uniform(0.4, 0.9))]
        return [rest, _ON_THE_FLOOR[random.integers(len(_ON_THE_FLOOR))](random, toy, 0)]

    def _in_hand(self) -> list[Move]:
        random, toy, hand = self._random, self._toy, self._hand()
        pause, choice = Move(log_uniform(random, 0.1, 2), hand), random.random()
        if choice < 0.46:
            return [pause, _IN_HAND[random.integers(len(_IN_HAND))](random, toy, hand)]
        if choice < 0.61:
            moving = hand if random.random() < 0.7 else random.uniform(0.1, 0.35)
            return [pause, Move(0.6, moving), acts.hit(random, toy, moving)]
        if choice < 0.69:
            hz = random.uniform(2.2, 8)
            size_g = log_uniform(random, 1.9 if hz < 3.6 else 1.1, 6)
            shaking = acts.shake(random, hand, random.uniform(0.9, 3), hz, size_g)
            return [pause, shaking, Move(0.8, hand)]
        self._held = False
        if choice < 0.79:
            return [pause, *acts.drop(random, toy, hand, log_uniform(random, 0.18, 2))]
        if choice < 0.91:
            spin_rate = log_uniform(random, 0.5, 35)
            return [pause, *acts.throw(random, toy, hand, random.uniform(-0.6, 1.57), spin_rate)]
        return [pause, harmless.put_down(random, toy, hand)]
