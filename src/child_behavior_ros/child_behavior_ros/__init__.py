"""What all nodes share: start-up, parameters, topics and diagnostics."""
