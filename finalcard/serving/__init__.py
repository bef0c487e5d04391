"""The web process around Django: one port for ordinary requests, streams and long polls."""
