"""The `child-behavior` command."""
