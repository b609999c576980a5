"""The export dialog, with a page for each kind of file."""
