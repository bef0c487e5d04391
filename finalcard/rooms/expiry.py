"""Idle rooms expire."""


def expire_idle_rooms() -> None:
    """The scheduler has a worker call this every minute."""
