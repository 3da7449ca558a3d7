"""Measurements, each beside its baseline. `./run bench` runs those of speed."""
