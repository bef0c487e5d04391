"""Changes to a person that reach every feature: signing up, erasure, and what staff impose."""
