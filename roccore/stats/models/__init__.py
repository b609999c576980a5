"""Statistics that fit a model or treat scores as one: calibration and many classes."""
