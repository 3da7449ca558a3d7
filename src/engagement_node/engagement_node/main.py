from child_behavior_ros.main import run


def main() -> None:
    run(["engagement_node.node:EngagementNode"])
