"""Whole documents, with figures, tables and methods."""
