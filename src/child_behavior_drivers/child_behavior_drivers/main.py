from child_behavior_ros.main import run


def imu() -> None:
    run(["child_behavior_drivers.imu:ImuNode"])


def camera() -> None:
    run(["child_behavior_drivers.camera:CameraNode"])


def actuators() -> None:
    run(["child_behavior_drivers.actuators:ActuatorsNode"])


def player() -> None:
    run(["child_behavior_drivers.player:PlayerNode"])


def recorder() -> None:
    run(["child_behavior_drivers.recorder:RecorderNode"])


def check() -> None:
    # Imported here, so that the nodes set their signal handlers before anything slow.
    from child_behavior_drivers.check import main

    main()
