"""The shipped RViz view against the real nodes. The probe subscribes as RViz 2 would."""

import pytest
import yaml
from rclpy.qos import DurabilityPolicy, HistoryPolicy, QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image
from visualization_msgs.msg import Marker, MarkerArray

from child_behavior.engagement.images import as_raw
from child_behavior.engagement.types import Engagement
from child_behavior.errors import InputError
from child_behavior.simulation.portrait import portrait_scene
from child_behavior_ros import topics
from child_behavior_ros.pictures import image_message
from support import lsm9ds1
from support.graph import ROOT, wait_for
from support.sensors import Statuses

VIEW = yaml.safe_load((ROOT / "config" / "child_behavior.rviz").read_text())["Visualization Manager"]
DISPLAYS = {display["Class"]: display for display in VIEW["Displays"]}
MARKERS, PICTURE = "rviz_default_plugins/MarkerArray", "rviz_default_plugins/Image"
TYPES = {MARKERS: MarkerArray, PICTURE: Image}


def topic_of(display_class):
    named = DISPLAYS[display_class]["Topic"]

    def choice(policy, key):
        return policy[named[key].upper().replace(" ", "_")]

    qos = QoSProfile(
        depth=named["Depth"],
        history=choice(HistoryPolicy, "History Policy"),
        reliability=choice(ReliabilityPolicy, "Reliability Policy"),
        durability=choice(DurabilityPolicy, "Durability Policy"),
    )
    return topics.Topic(named["Value"], TYPES[display_class], qos)


def texts(array):
    return [marker.text for marker in array.markers]


def test_every_display_is_tested_here():
    assert sorted(display["Class"] for display in VIEW["Displays"]) == sorted(TYPES)


def test_the_markers_are_built_for_a_subscriber_only_and_show_a_dead_sensor(graph):
    statuses = Statuses(graph)
    nodes = ("imu_feature_node", "behavior_classifier_node", "robot_response_node", "monitor")
    graph.start("child_behavior_bringup", "suite", {"monitor.page": False}, nodes=nodes)
