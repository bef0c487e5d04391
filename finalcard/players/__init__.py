"""People: guests, accounts, their tokens and their idempotency keys."""
