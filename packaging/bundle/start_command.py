"""The bundle's `roccore`."""

import sys

from roccore.cli import main

sys.exit(main())
