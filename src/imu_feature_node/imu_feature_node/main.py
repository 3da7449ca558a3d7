from child_behavior_ros.main import run


def main() -> None:
    run(["imu_feature_node.node:ImuFeatureNode"])
