"""Private rooms: where friends gather, talk and start matches."""
