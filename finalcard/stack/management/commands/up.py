"""Lists `up`, which lives in finalcard.stack.up."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
