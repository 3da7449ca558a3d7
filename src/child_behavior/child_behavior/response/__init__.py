"""Motion and engagement -> what the robot does."""
