"""Measurements of speed, cost and quality. Run each with `python -m benchmarks.NAME`."""
