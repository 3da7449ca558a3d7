"""The IMU, the camera, the light and speech, and the player of recordings."""
