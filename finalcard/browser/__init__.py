"""What the table, the replay viewer and the desk share in the browser, as static files."""
