"""Lists `restore`, which lives in finalcard.stack.restore."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
