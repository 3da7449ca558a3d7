"""Turns IMU samples into sliding windows of features."""
