"""The Python API: checked input for the statistics. `roccore/__init__.pyi` lists its names."""
