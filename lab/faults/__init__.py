"""The fault run: matches are played over HTTP while every part of the service is broken in turn."""
