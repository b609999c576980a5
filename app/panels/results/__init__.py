"""The panels that show an analysis's result tables."""
