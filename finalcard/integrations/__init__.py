"""Apps, which are servers that act for many people: their keys, players and webhooks."""
