"""`python -m mcsim`, which does all that the `mcsim` command does."""

import sys

from mcsim.commands import main

if __name__ == "__main__":
    sys.exit(main())
