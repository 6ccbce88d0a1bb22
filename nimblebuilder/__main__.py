import sys

from nimblebuilder.cli import main

sys.exit(main())
