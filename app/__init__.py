"""The window. It has no statistics and no parsing: those are in `roccore`."""
