"""The text of each kind of leaf."""

MATCH, VOID, DAY = "match", "void", "day"


def of_match(last_hash: str) -> str:
    return f"{MATCH} {last_hash}"


def of_void(last_hash: str) -> str:
    return f"{VOID} {last_hash}"


def of_day(date: str, seed_hash: str) -> str:
    return f"{DAY} {date} {seed_hash}"
