"""`AsyncClient` and `AsyncApp`. `.ci/client_sync.py` makes `synchronous` from these files."""
