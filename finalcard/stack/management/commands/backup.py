"""Lists `backup`, which lives in finalcard.stack.backup."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
