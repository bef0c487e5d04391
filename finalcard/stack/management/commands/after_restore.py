"""Lists `after_restore`, which lives in finalcard.stack.after_restore."""

from finalcard.stack.management.listed import ListedCommand


class Command(ListedCommand):
    pass
