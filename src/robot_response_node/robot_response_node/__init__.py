"""Adapts what the robot does to handling and engagement."""
