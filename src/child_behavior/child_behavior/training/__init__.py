"""Fitting models and exporting them as ONNX."""
