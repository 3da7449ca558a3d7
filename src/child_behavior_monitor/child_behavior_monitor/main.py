from child_behavior_ros.main import run_in_background


def main() -> None:
    run_in_background(["child_behavior_monitor.node:MonitorNode"])
