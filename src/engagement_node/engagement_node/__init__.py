"""Tells from the camera whether the child attends."""
