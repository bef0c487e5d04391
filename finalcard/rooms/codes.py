"""Room codes: five letters that can be read aloud or copied by hand."""

import secrets

LETTERS = "ABCDEFGHJKMNPQRSTUWXYZ"  # I and L pass for 1, O for 0, and V for U
LENGTH = 5


def new_code() -> str:
    return "".join(secrets.choice(LETTERS) for _ in range(LENGTH))


def read_code(text: str) -> str | None:
    """The code that `text` spells in any letter case, or None if no room could have it."""
    code = text.strip().upper()
    return code if len(code) == LENGTH and set(code) <= set(LETTERS) else None
