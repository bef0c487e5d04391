"""Voiding many of a player's matches as one background job, and undoing that."""
