"""Bags, IMU tables and videos, read as one stream of samples and frames."""

from child_behavior.recordings.bags.writer import write_bag
from child_behavior.recordings.options import ReadOptions
from child_behavior.recordings.recording import Recording, open_recording

__all__ = ["ReadOptions", "Recording", "open_recording", "write_bag"]
