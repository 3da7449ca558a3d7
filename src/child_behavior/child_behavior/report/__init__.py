"""Results in the forms that people and other programs open."""
