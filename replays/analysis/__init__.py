"""A past Daily Match as a whole: its par, its field, and where the field split."""
