"""Statistics: arrays in, frozen results out. Nothing here knows about files or tables."""
