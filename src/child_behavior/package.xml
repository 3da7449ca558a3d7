<?xml version="1.0"?>
<package format="3">
  <name>child_behavior</name>
  <version>0.1.0</version>
  <description>All the logic, free of ROS. The repository's pyproject.toml lists its Python dependencies.</description>
  <maintainer email="maintainers@users.noreply.childbehavior.example">child-behavior maintainers</maintainer>
  <license>Apache-2.0</license>

  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_python</build_type>
  </export>
</package>
