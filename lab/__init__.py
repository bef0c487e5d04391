"""Tools that measure, break and tune the product. Nothing in the product imports them."""
