"""The right panel: the threshold, its confusion matrix and its main measures."""
