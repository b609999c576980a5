"""The import dialog, which previews a file and asks what could not be guessed."""
