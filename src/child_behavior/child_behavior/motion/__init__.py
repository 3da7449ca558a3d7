"""IMU samples -> windows of features -> one event for each act."""
