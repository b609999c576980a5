"""The plots on screen, painted from the figures of `roccore.present.views`."""
