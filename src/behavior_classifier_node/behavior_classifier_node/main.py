from child_behavior_ros.main import run


def main() -> None:
    run(["behavior_classifier_node.node:BehaviorClassifierNode"])
