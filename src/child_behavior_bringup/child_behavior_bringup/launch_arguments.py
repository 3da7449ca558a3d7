"""Declaring and reading the arguments of the launch files."""

from collections.abc import Iterable
from pathlib import Path

from launch import LaunchContext
from launch.actions import DeclareLaunchArgument

from child_behavior.errors import InputError
from child_behavior_bringup.nodes import NodeEntry

_TRUE, _FALSE = ("true", "True", "1"), ("false", "False", "0")


def text(name: str, default: str | None, description: str) -> DeclareLaunchArgument:
    return DeclareLaunchArgument(name, default_value=default, description=description)


def flag(name: str, default: bool, description: str) -> DeclareLaunchArgument:
    return text(name, str(default).lower(), description)


def common(
    nodes: Iterable[NodeEntry], *, local_only: bool, one_process: bool
) -> list[DeclareLaunchArgument]:
    """An empty default leaves the setting to the parameter file."""
    return [
        text(
            "params_file", "", "A parameter file with the settings that differ from the defaults."
        ),
        text("motion_model", "", "A motion model folder, in place of the shipped one."),
        text("engagement_model", "", "An engagement model folder, in place of the shipped one."),
        text("image_transport", "", "raw or compressed."),
        flag("local_only", local_only, "Keep all DDS traffic on this machine."),
        flag("one_process", one_process, "Run the nodes in one process, to save memory."),
        text("page", "", "true or false: serve the caregiver's page."),
        flag("rviz", False, "Start RViz 2 with the suite's view."),
        flag("record", False, "Record the topics of recorder.topics in a bag."),
        flag("record_pictures", False, "Record the camera's pictures too."),
        text("record_folder", "", "Where new bags go."),
        *(flag(node.switch, True, f"Start {node.name}.") for node in nodes),
    ]


def topics() -> list[DeclareLaunchArgument]:
    return [
        text("namespace", "", "The namespace of all nodes and topics; one for each toy."),
        text("imu_topic", "imu/data_raw", "sensor_msgs/Imu, with gravity."),
        text("image_topic", "camera/image_raw", "The pictures, named without /compressed."),
        text("cmd_vel_in_topic", "cmd_vel_in", "The velocity that the robot would like."),
        text("cmd_vel_topic", "cmd_vel", "The velocity that the base is given."),
    ]


class Arguments:
    def __init__(self, context: LaunchContext) -> None:
        self._values: dict[str, str] = context.launch_configurations

    def text(self, name: str) -> str:
        return self._values[name]

    def flag(self, name: str) -> bool:
        if self.text(name) not in (*_TRUE, *_FALSE):
            raise InputError(f"{name} is '{self.text(name)}'; give true or false.")
        return self.text(name) in _TRUE

    def number(self, name: str) -> float:
        try:
            return float(self.text(name))
        except ValueError:
            raise InputError(f"{name} is '{self.text(name)}'; give a number.") from None

    def path(self, name: str) -> str:
        # A shell leaves the ~ of name:=~/file as it is.
        return str(Path(self.text(name)).expanduser()) if self.text(name) else ""

    def remappings(self) -> list[tuple[str, str]]:
        return [
            ("imu/data_raw", self.text("imu_topic")),
            ("camera/image_raw", self.text("image_topic")),
            ("cmd_vel_in", self.text("cmd_vel_in_topic")),
            ("cmd_vel", self.text("cmd_vel_topic")),
        ]
