"""The catalogue: what is said of each event, each move and each position.

It is given only what has been redacted, so it can tell no secret. Each message is marked for
gettext, and is a whole sentence, or a whole name, with named placeholders.
"""
