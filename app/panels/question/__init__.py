"""The left panel: which rows, which truth, which scores and which groups."""
