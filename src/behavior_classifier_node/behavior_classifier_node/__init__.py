"""Recognises how the toy is handled, with the stacked networks."""
