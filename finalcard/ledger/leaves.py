"""The text of each kind of leaf."""

MATCH, VOID, REINSTATE, DAY = "match", "void", "reinstate", "day"


def of_match(last_hash: str) -> str:
    return f"{MATCH} {last_hash}"


def of_void(last_hash: str) -> str:
    return f"{VOID} {last_hash}"


def of_reinstatement(last_hash: str) -> str:
    return f"{REINSTATE} {last_hash}"


def of_history(last_hash: str, reinstatements: int, is_void: bool) -> list[str]:
    """Every leaf of a match that has ended, in order."""
    undone = [of_void(last_hash), of_reinstatement(last_hash)] * reinstatements
    return [of_match(last_hash), *undone, *[of_void(last_hash)] * is_void]


def of_day(date: str, seed_hash: str) -> str:
    return f"{DAY} {date} {seed_hash}"
