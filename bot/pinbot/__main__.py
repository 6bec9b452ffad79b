import sys

from pinbot.cli import main

sys.exit(main())
