from child_behavior_ros.main import run


def main() -> None:
    run(["robot_response_node.node:RobotResponseNode"])
