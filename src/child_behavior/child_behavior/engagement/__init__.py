"""Pictures -> the child's face -> cues -> a steady engagement state."""
