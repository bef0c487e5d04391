"""The event store, the one write path, who may see what, and when a match next wakes."""
