"""Sped-up play through the real nodes, with random kills, silences, gaps, jumps and bad frames."""

import signal
import time
from bisect import bisect
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from benchmarks.soak_data import RATE_HZ, Minute, faulty_minute, frames_good_and_bad
from child_behavior.messages import read_time
from child_behavior_bringup.nodes import PIPELINE, NodeEntry
from child_behavior_ros import topics
from child_behavior_ros.imu import imu_message
from child_behavior_ros.pictures import image_message
from support.driving import STILL, Base
from support.graph import Graph
from support.sensors import Statuses

SPEED = 10
SAMPLES_A_FRAME = 50
STOPPED_WITHIN_S = 1.0
OUTAGE_S = 2.0  # of a silence, and of a killed node
SENSES = ("imu_feature_node", "behavior_classifier_node")


@dataclass(frozen=True)
class Outcome:
    kills: int
    acts: int
    events: int
    invented_events: int
    moves: int  # messages on cmd_vel that were not zero
    moves_while_senseless: int
    crashed: list[str]
    growth_mb: dict[str, float]  # of each node, over the last 40% of the run


def measure(scratch: Path, minutes: int, seed: int = 0) -> Outcome:
    """Nodes are killed only in the first half, so that the second shows how their memory grows."""
    with Graph(scratch, quiet=True) as graph:
        run = _Run(graph, scratch, np.random.default_rng(seed))
        memory_mb = []
        for minute in range(minutes):
            run.play(faulty_minute(run.random), with_kill=minute < minutes / 2)
            memory_mb.append(run.memory_mb())
        first, last = memory_mb[int(0.6 * minutes)], memory_mb[-1]
        return run.outcome({name: last[name] - first[name] for name in last})


class _Run:
    def __init__(self, graph: Any, scratch: Path, random: np.random.Generator) -> None:
        self.random = random
        self._graph = graph
        self._settings = {
            "engagement.image_transport": "compressed",
            "response.remember": False,
            "monitor.page_port": 0,
            "monitor.log_folder": scratch / "logs",
        }
        self._processes = {node: self._start(node) for node in PIPELINE}
        self._base = Base(graph)
        self._events = graph.listen(topics.EVENTS)
        self._states = graph.listen(topics.BEHAVIOR)
        Statuses(graph).wait_for(*(node.name for node in PIPELINE))
        self._imu = graph.publisher(topics.IMU.for_driver())
        self._camera = graph.publisher(topics.image_topic(graph.node, "compressed").for_driver())
        self._frames = frames_good_and_bad()
        self._during_an_act: set[int] = set()
        self._outages: list[tuple[float, float]] = []  # steady times with no senses
        self._kills = self._acts = 0

    def play(self, minute: Minute, *, with_kill: bool) -> None:
        self._during_an_act |= minute.during_an_act
        self._acts += minute.acts
        block = minute.samples
        dead_for = int(OUTAGE_S * RATE_HZ * SPEED)
        kill_at, silence_at = self.random.integers(len(block.stamps_ns) - dead_for, size=2)
        victim = PIPELINE[self.random.integers(len(PIPELINE))]
        due = time.monotonic()
        for index, stamp_ns in enumerate(block.stamps_ns.tolist()):
            if index == silence_at:
                self._keep_silent()
                due += OUTAGE_S
            due += 1 / (RATE_HZ * SPEED)
            time.sleep(max(0, due - time.monotonic()))
            rates = None if block.angular_velocity is None else block.angular_velocity[index]
            self._imu.publish(imu_message(stamp_ns, block.acceleration[index], rates))
            if index % SAMPLES_A_FRAME == 0:
                frame = self._frames[self.random.integers(len(self._frames))]
                self._camera.publish(image_message(replace(frame, stamp_ns=stamp_ns), "camera"))
            if with_kill and index == kill_at:
                self._processes[victim].stop(signal.SIGKILL)
                killed_at = time.monotonic()
            if with_kill and index == kill_at + dead_for:
                self._restart(victim, killed_at)

    def memory_mb(self) -> dict[str, float]:
        return {
            node.name: psutil.Process(process.pid).memory_info().rss / 1e6
            for node, process in self._processes.items()
        }

    def outcome(self, growth_mb: dict[str, float]) -> Outcome:
        velocities, felt_at = self._base.velocities, [-np.inf, *self._states.times]
        pairs = zip(velocities.times[:], velocities[:], strict=False)
        moved_at = [moment for moment, velocity in pairs if velocity != STILL]
        # The probe may find a restarted node later than the robot does, so its not hearing a
        # state proves nothing outside an outage.
        blind_for_s = [
            moment - max(start, felt_at[bisect(felt_at, moment) - 1])
            for moment in moved_at
            for start, end in self._outages
            if start < moment < end
        ]
        detected_ns = [read_time(event.header.stamp) for event in self._events[:]]
        return Outcome(
            kills=self._kills,
            acts=self._acts,
            events=len(detected_ns),
            invented_events=sum(stamp_ns not in self._during_an_act for stamp_ns in detected_ns),
            moves=len(moved_at),
            moves_while_senseless=sum(seconds > STOPPED_WITHIN_S for seconds in blind_for_s),
            crashed=[
                process.output
                for process in self._graph.processes
                if process.poll() not in (None, -signal.SIGKILL)
            ],
            growth_mb=growth_mb,
        )

    def _start(self, node: NodeEntry) -> Any:
        return self._graph.start(node.package, node.executable, self._settings)

    def _keep_silent(self) -> None:
        since = time.monotonic()
        time.sleep(OUTAGE_S)
        self._outages.append((since, time.monotonic()))

    def _restart(self, node: NodeEntry, killed_at: float) -> None:
        if node.name in SENSES:
            self._outages.append((killed_at, time.monotonic()))
        self._processes[node] = self._start(node)
        self._kills += 1
