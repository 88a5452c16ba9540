"""`python -m cwm` is the `cwm` command."""

import sys

from cwm.cli.app import main

if __name__ == "__main__":
    sys.exit(main())
