"""The bundle's `roc-explorer`."""

import os
import sys

from app.launch import main

# A browser or file manager started from the window must not load the bundle's libraries. This process keeps them:
# the loader has read its path already, and Qt finds its plugins through a qt.conf.
os.environ.pop("QT_PLUGIN_PATH", None)
os.environ.pop("QML2_IMPORT_PATH", None)
os.environ.pop("LD_LIBRARY_PATH", None)
if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
    os.environ["LD_LIBRARY_PATH"] = original

sys.exit(main())
