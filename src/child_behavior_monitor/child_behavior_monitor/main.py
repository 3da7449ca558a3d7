from child_behavior_ros.main import run


def main() -> None:
    run(["child_behavior_monitor.node:MonitorNode"])
