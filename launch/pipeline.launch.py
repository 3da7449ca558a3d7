"""The suite beside another robot's own drivers."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from child_behavior_bringup import launch_arguments as declare
from child_behavior_bringup.launch_arguments import Arguments
from child_behavior_bringup.launching import Suite
from child_behavior_bringup.nodes import PIPELINE


def start(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    overrides = {
        "monitor.log_folder": arguments.path("out"),
        "use_sim_time": arguments.flag("use_sim_time") or "",
    }
    namespace = arguments.text("namespace")
    return Suite(arguments, namespace, PIPELINE, overrides, arguments.remappings()).actions()


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *declare.topics(),
            declare.text("out", "", "A folder for the logs, one for each child within it."),
            declare.flag("use_sim_time", False, "Follow /clock, as under ros2 bag play --clock."),
            *declare.common(PIPELINE, local_only=False, one_process=False),
            OpaqueFunction(function=start),
        ]
    )
