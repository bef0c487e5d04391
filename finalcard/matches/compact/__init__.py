"""The small form in which an ended match is kept for ever."""
