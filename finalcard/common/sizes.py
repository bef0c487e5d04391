"""Sizes that hold offline too, where there are no settings for `limits` to read."""

EXPORT_BYTES = 64 * 1024 * 1024  # the longest match, re-indented
