"""Lists `fonts`, which lives in finalcard.stack.fonts."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
