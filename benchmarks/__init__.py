"""Speed, shown as ratios within one run. Each module is a script: `python -m benchmarks.NAME`."""
