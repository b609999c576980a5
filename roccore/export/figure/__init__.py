"""Described figures to PNG, TIFF, SVG and PDF, through Matplotlib."""
