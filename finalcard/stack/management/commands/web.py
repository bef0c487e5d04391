"""Lists `web`, which lives in finalcard.stack.web."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
