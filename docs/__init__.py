"""The manual, installed as `roc_explorer_manual` so that Help works offline."""
