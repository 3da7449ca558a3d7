"""The baseline for latency: a bare rclpy node that repeats what it hears.

python -m benchmarks.relay FROM TO
"""

import sys
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Imu

if __name__ == "__main__":
    rclpy.init()
    node = rclpy.create_node(f"relay_to_{sys.argv[2]}")
    publisher = node.create_publisher(Imu, sys.argv[2], 100)
    node.create_subscription(Imu, sys.argv[1], publisher.publish, 100)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)
