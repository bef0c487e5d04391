"""What players have achieved, derived from the logs of their matches."""
