"""The browser table: a client of the public API, served as static files."""
