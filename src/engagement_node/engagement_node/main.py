from child_behavior_ros.main import run_in_background


def main() -> None:
    run_in_background(["engagement_node.node:EngagementNode"])
