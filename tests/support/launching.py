"""What the launch_testing files share."""

import os
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from ament_index_python import get_package_share_directory
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_testing.actions import ReadyToTest

from support.graph import Graph

_scratch = TemporaryDirectory()
SCRATCH = Path(_scratch.name)


def including(name, **arguments):
    path = Path(get_package_share_directory("child_behavior_bringup"), "launch", name)
    pairs = [(key, str(value)) for key, value in arguments.items()]
    included = IncludeLaunchDescription(str(path), launch_arguments=pairs)
    return LaunchDescription([included, ReadyToTest()])


class Probed(unittest.TestCase):
    """Has a probe node in the launched system's domain."""

    def setUp(self):
        self.graph = self.enterContext(Graph(SCRATCH, domain=int(os.environ["ROS_DOMAIN_ID"])))
