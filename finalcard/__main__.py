"""`python -m finalcard`, which is how `up` starts its processes."""

from finalcard.cli import main

if __name__ == "__main__":
    main()
