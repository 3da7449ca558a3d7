from child_behavior_ros.main import run


def imu() -> None:
    run(["child_behavior_drivers.imu:ImuNode"])


def camera() -> None:
    run(["child_behavior_drivers.camera:CameraNode"])


def actuators() -> None:
    run(["child_behavior_drivers.actuators:ActuatorsNode"])


def player() -> None:
    run(["child_behavior_drivers.player:PlayerNode"])
