"""A group of settings as read-only ROS parameters."""

from typing import TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from child_behavior.settings import Settings

SettingsT = TypeVar("SettingsT", bound=Settings)


def declare_settings(node: Node, group: type[SettingsT]) -> SettingsT:
    """Check the overrides that `node` declared automatically, then declare the group in full."""
    given = {name: p.value for name, p in node.get_parameters_by_prefix(group.group).items()}
    settings = group.from_values(given)
    for name in given:
        node.undeclare_parameter(f"{group.group}.{name}")
    for name, value in settings.model_dump(mode="json").items():
        if node.NAME in group.readers(name):
            descriptor = ParameterDescriptor(
                description=group.model_fields[name].description,
                additional_constraints=group.allowed(name),
                read_only=True,
            )
            node.declare_parameter(f"{group.group}.{name}", value, descriptor, ignore_override=True)
    return settings


def drop_foreign_settings(node: Node) -> None:
    """Forget the overrides that a wildcard brought here but that are meant for other nodes."""
    for name in node.get_parameters_by_prefix(""):
        if "." in name and not node.describe_parameter(name).read_only:
            node.undeclare_parameter(name)
