"""Checks what `GET /matches/ID/ledger` gave, with no database."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from finalcard.ledger import checkpoints, leaves, merkle
from finalcard.ledger.checkpoints import Checkpoint


class NotProven(ValueError):
    pass


class Contradicted(NotProven):
    """The proof is sound, and what it proves is not this log."""


class Standing(NamedTuple):
    """What the ledger says of one match."""

    checkpoint: Checkpoint
    is_entered: bool
    is_voided: bool


def check(
    answer: Any, keys: Iterable[str], last_hash: str, day: tuple[str, str] | None
) -> Standing:
    """`day` is a Daily Match's date and `seed_hash`. Raises `NotProven` or `BadCheckpoint`."""
    try:
        checkpoint, _key = checkpoints.opened(answer["checkpoint"], keys)
        in_order = sorted(answer["leaves"], key=lambda leaf: leaf["index"])
        proven = [_proven(checkpoint, **leaf) for leaf in in_order]
    except (checkpoints.BadCheckpoint, NotProven):
        raise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise NotProven("The ledger's answer is not a checkpoint with leaves.") from None
    own, void = leaves.of_match(last_hash), leaves.of_void(last_hash)
    rulings = (void, leaves.of_reinstatement(last_hash))
    if any(not text.startswith(leaves.DAY) and text not in (own, *rulings) for text in proven):
        raise Contradicted("The ledger has another log for this match, so it has been replaced.")
    days = [text for text in proven if text.startswith(leaves.DAY)]
    if day and (days or own in proven) and days != [leaves.of_day(*day)]:
        raise Contradicted(f"Its seed is not the one that the ledger gives everyone for {day[0]}.")
    is_voided = [text for text in proven if text in rulings][-1:] == [void]
    return Standing(checkpoint, own in proven, is_voided)


def _proven(checkpoint: Checkpoint, index: int, leaf: str, proof: list[str], **_later: Any) -> str:
    path = list(map(bytes.fromhex, proof))
    if type(index) is not int:  # a range is searched one by one for anything else
        raise TypeError(index)
    if not merkle.is_included(leaf.encode(), index, checkpoint.size, path, checkpoint.root):
        raise NotProven(f"Leaf {index} is not in the tree that the checkpoint signs.")
    return leaf
