"""Exact ROC analysis. Start with `roccore.roc(labels, scores)`; the examples assume `import roccore`."""

import lazy_loader

# The names in __init__.pyi are imported on first use, so that the command and the window start without NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
