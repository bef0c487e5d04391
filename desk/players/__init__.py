"""A player at the desk: finding one, and their page."""
