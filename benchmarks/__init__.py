"""Measurements, each run as `python -m benchmarks.NAME`. docs/measurements.md has the results."""
