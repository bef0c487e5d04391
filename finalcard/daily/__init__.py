"""The Daily Match: one deal a day, its attempts and its standings."""
