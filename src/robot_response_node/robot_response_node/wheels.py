"""Passes cmd_vel_in on to cmd_vel, scaled, and sends zero when it may not or cannot."""

import math
from collections.abc import Iterator
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped, Vector3

from child_behavior.health import Finding, Level
from child_behavior.response.settings import ResponseSettings
from child_behavior_ros.inputs import SILENCE_S, Watchdog
from child_behavior_ros.node import SuiteNode
from child_behavior_ros.topics import Topic, best_effort, reliable


class Wheels:
    def __init__(self, node: SuiteNode, settings: ResponseSettings) -> None:
        self._node = node
        self._timeout_s = settings.command_timeout_s
        self._stamped = settings.stamped_twists
        kind = TwistStamped if self._stamped else Twist
        self._publisher = node.advertise(Topic("cmd_vel", kind, reliable(1)))
        self._input = node.subscribe(Topic("cmd_vel_in", kind, best_effort(1)), self._on_command)
        self._command = Twist()
        self._frame_id = ""
        self._scale = 0.0
        self.watchdog = Watchdog()

    @property
    def fresh(self) -> bool:
        return self.watchdog.ever_fed and self.watchdog.quiet_s < self._timeout_s

    def set_scale(self, scale: float) -> None:
        if scale != self._scale:
            self._scale = scale
            self._send()

    def repeat_stop(self) -> None:
        """A base that has just started, or has missed one message, must hear of a stop too."""
        if not (self._scale and self.fresh):
            self._send()

    def findings(self) -> Iterator[Finding]:
        name = self._input.topic_name
        if self.fresh:
            return
        if self.watchdog.ever_fed:
            yield Finding(
                Level.WARN, "commands", f"Nothing usable comes on {name}: cmd_vel is zero."
            )
        elif self.watchdog.quiet_s > SILENCE_S and self._node.count_publishers(name):
            message = (
                f"{name} has a publisher, but nothing usable has come, so cmd_vel is zero. "
                f"Check its type: response.stamped_twists is {str(self._stamped).lower()}."
            )
            yield Finding(Level.WARN, "command type", message)
        else:
            message = f"Nothing has come on {name}, so cmd_vel is zero. Only wheels need it."
            yield Finding(Level.OK, "no commands", message)

    def _on_command(self, message: Any) -> None:
        twist = message.twist if self._stamped else message
        if all(math.isfinite(v) for a in (twist.linear, twist.angular) for v in (a.x, a.y, a.z)):
            self._command = twist
            self._frame_id = message.header.frame_id if self._stamped else ""
            self.watchdog.feed()
            self._send()

    def _send(self) -> None:
        message = Twist()
        if self._scale and self.fresh:
            message.linear = _scaled(self._command.linear, self._scale)
            message.angular = _scaled(self._command.angular, self._scale)
        if self._stamped:
            message = TwistStamped(twist=message)
            # Controllers drop a command with an old stamp, and a stop must never be dropped.
            message.header.stamp = self._node.get_clock().now().to_msg()
            message.header.frame_id = self._frame_id
        self._publisher.publish(message)


def _scaled(vector: Any, scale: float) -> Any:
    return Vector3(x=vector.x * scale, y=vector.y * scale, z=vector.z * scale)
