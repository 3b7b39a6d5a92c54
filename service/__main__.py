"""`python -m service` is the `plotsignal` command."""

import sys

from service.cli import main

sys.exit(main())
