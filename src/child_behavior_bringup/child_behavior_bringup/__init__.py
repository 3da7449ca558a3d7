"""Launch files, configuration, and all the nodes in one process."""
