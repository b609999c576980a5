"""Results as neutral descriptions, which the window, the files and the command line all draw on."""
