"""The reference toy: a Raspberry Pi, a Sense HAT and a camera."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from child_behavior_bringup import launch_arguments as declare
from child_behavior_bringup.launch_arguments import Arguments
from child_behavior_bringup.launching import Suite
from child_behavior_bringup.nodes import ACTUATORS, CAMERA, IMU, PIPELINE

NODES = (*PIPELINE, IMU, CAMERA, ACTUATORS)


def start(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    overrides = {
        "monitor.log_folder": arguments.path("out"),
        "camera.device": arguments.path("camera_device"),
    }
    namespace = arguments.text("namespace")
    return Suite(arguments, namespace, NODES, overrides, arguments.remappings()).actions()


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            *declare.topics(),
            declare.text("out", "~/child-behavior/logs", "A folder for each child's logs."),
            declare.text("camera_device", "", "A camera's number or path, or a video file."),
            *declare.common(NODES, local_only=True, one_process=True),
            OpaqueFunction(function=start),
        ]
    )
