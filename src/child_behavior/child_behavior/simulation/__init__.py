"""Generated recordings, for the demo and for training."""
