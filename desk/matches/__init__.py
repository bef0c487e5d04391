"""A match at the desk: verifying it, its evidence, and voiding it."""
