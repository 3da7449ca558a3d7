"""One recording in, its results out."""
