#!/usr/bin/env python
"""Final Card's command line. `uv run manage.py up` runs everything."""

from finalcard.cli import main

if __name__ == "__main__":
    main()
