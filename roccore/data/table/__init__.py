"""A table in memory: its columns, their cells and how numbers are written."""
