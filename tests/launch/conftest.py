from importlib.util import find_spec

import pytest


@pytest.fixture(autouse=True)
def upstream_launch():
    # Not `launch`: the top-level folder of that name imports as an empty package.
    if not find_spec("launch_ros"):
        pytest.skip("the launch tests need launch_ros: source a ROS 2 installation to run them")
