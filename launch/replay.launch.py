"""A recording through the real nodes. It ends when the recording does."""

from launch import Action, LaunchContext, LaunchDescription
from launch.actions import OpaqueFunction

from child_behavior_bringup import launch_arguments as declare
from child_behavior_bringup.launch_arguments import Arguments
from child_behavior_bringup.launching import Suite
from child_behavior_bringup.network import claim_replay_namespace
from child_behavior_bringup.nodes import PIPELINE, PLAYER


def start(context: LaunchContext) -> list[Action]:
    arguments = Arguments(context)
    overrides = {
        "player.recording": arguments.path("recording"),
        "player.rate": arguments.text("rate") and arguments.number("rate"),
        "recording.imu_topic": arguments.text("imu_topic"),
        "recording.image_topic": arguments.text("image_topic"),
        "monitor.log_folder": arguments.path("out"),
        "monitor.follow_player": True,
        "response.remember": False,
    }
    namespace = arguments.text("namespace") or claim_replay_namespace()
    return Suite(arguments, namespace, (*PIPELINE, PLAYER), overrides, ends_with=PLAYER).actions()


def generate_launch_description() -> LaunchDescription:
    return LaunchDescription(
        [
            declare.text("recording", None, "A bag, an IMU table or a video."),
            declare.text("rate", "", "Playing speed, as a multiple of real time."),
            declare.text("out", "", "Write the results to OUT/<the recording's name>/."),
            declare.text("namespace", "", "By default replay, so that no real robot is driven."),
            declare.text("imu_topic", "", "The bag's IMU topic to play, if it has several."),
            declare.text("image_topic", "", "The bag's image topic to play, if it has several."),
            *declare.common(PIPELINE, local_only=True, one_process=False),
            OpaqueFunction(function=start),
        ]
    )
