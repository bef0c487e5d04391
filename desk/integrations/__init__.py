"""Apps at the desk: their keys and their webhooks."""
