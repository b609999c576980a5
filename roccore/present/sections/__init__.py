"""The analyses as users meet them, each with its tables."""
