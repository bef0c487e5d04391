"""The public, append-only record of ended matches, voids and each day's seed."""
