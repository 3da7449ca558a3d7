"""A small video for the camera driver to play."""

import cv2
import numpy as np


def write_ramp(path, frames=10, rate_hz=20, size=(160, 120)):
    """Frame n is all grey, at level 30 + 10 n. The path ends in .avi."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate_hz, size)
    for number in range(frames):
        writer.write(np.full((size[1], size[0], 3), 30 + 10 * number, np.uint8))
    writer.release()
    return path
