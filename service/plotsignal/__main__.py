"""`python -m plotsignal` is the `plotsignal` command."""

import sys

from plotsignal.cli.main import main

sys.exit(main())
