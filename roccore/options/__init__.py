"""The options that the commands share: how each is read into settings and written back."""
