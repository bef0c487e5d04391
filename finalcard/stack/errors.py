"""The one error of this package."""


class StackError(Exception):
    """Something an operator can put right. Its message is one line that names the cause."""
