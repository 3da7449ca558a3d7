"""Shows and logs the outputs: terminal, files, RViz and the caregiver's page."""
