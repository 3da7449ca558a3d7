"""`suite [NODE ...]`: several nodes in one process."""

import argparse
import sys
from itertools import takewhile

from child_behavior_bringup.nodes import BY_NAME, PIPELINE, threads
from child_behavior_ros.main import run


def suite() -> None:
    parser = argparse.ArgumentParser(description="Run nodes of the suite in one process.")
    parser.add_argument(
        "--nodes",
        nargs="+",
        choices=BY_NAME,
        default=[node.name for node in PIPELINE],
        help="by default, all but the drivers and the player",
    )
    names = parser.parse_args(list(takewhile("--ros-args".__ne__, sys.argv[1:]))).nodes
    run(*threads(BY_NAME[name] for name in dict.fromkeys(names)))
