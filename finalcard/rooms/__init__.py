"""Rooms, where friends gather, talk and start matches, and the pools, where strangers do."""
