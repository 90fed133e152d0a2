"""Run the command line as `python -m nav_language`."""

import sys

from nav_language.cli.main import main

if __name__ == '__main__':
    sys.exit(main())
