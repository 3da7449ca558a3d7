<?xml version="1.0"?>
<package format="3">
  <name>child_behavior_drivers</name>
  <version>0.1.0</version>
  <description>The IMU, the camera, the light and speech, and the player of recordings.</description>
  <maintainer email="maintainers@users.noreply.childbehavior.example">child-behavior maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>child_behavior</exec_depend>
  <exec_depend>child_behavior_msgs</exec_depend>
  <exec_depend>child_behavior_ros</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
