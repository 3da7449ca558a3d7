"""The two ends of cmd_vel, for tests of the response node."""

from geometry_msgs.msg import Twist, Vector3

from child_behavior_ros.topics import DIAGNOSTICS, RESPONSE, Topic, reliable
from support.graph import wait_for

FORWARD = Twist(linear=Vector3(x=0.5), angular=Vector3(z=-1.0))
STILL = Twist()


class Base:
    """Asks for `command` at 20 Hz, unless it is None, and hears what the robot may do and why."""

    def __init__(self, graph, command=FORWARD):
        self.command = command
        kind = type(command)
        self.velocities = graph.listen(Topic("cmd_vel", kind, reliable(100)))
        self.responses = graph.listen(RESPONSE)
        self._publisher = graph.publisher(Topic("cmd_vel_in", kind, reliable(1)), subscribers=0)
        graph.node.create_timer(0.05, self._ask)

    def wait_until(self, velocity):
        self.velocities.wait_for(lambda given: given == velocity, after=len(self.velocities))

    def wait_for_mode(self, mode):
        wait_for(lambda: self.responses and self.responses[-1].mode == mode, f"the mode {mode}")
        return self.responses[-1]

    def stopped_at(self):
        """The steady time of the first of the zeros with which cmd_vel now ends, five at least."""
        wait_for(lambda: self.velocities[-5:] == [STILL] * 5, "cmd_vel to stay zero")
        moving = [n for n, velocity in enumerate(self.velocities[:]) if velocity != STILL]
        return self.velocities.times[moving[-1] + 1]

    def _ask(self):
        if command := self.command:
            self._publisher.publish(command)


def wait_for_status(graph, level, text=""):
    """The next /diagnostics status of that level whose message holds `text`."""
    reports = graph.listen(DIAGNOSTICS)
    report = reports.wait_for(
        lambda r: r.status[0].level == bytes([level]) and text in r.status[0].message
    )
    return report.status[0]
