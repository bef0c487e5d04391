"""`Client` and `App`. All but `waiting.py` is generated from `asynchronous`."""
