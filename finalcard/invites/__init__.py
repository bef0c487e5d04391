"""Invitations to a room, from one player to an account."""
