"""What the receipt that came with a dispute shows."""

from typing import NamedTuple

from desk.models import Report
from finalcard.matches import log, signing
from finalcard.matches.receipts import Receipt
from replays.verify import receipt_fault


class Finding(NamedTuple):
    is_sound: bool
    title: str
    words: str


def finding(dispute: Report) -> Finding | None:
    if not (dispute.receipt and dispute.match_id):
        return None
    receipt = Receipt.from_data(dispute.receipt)
    if fault := receipt_fault(receipt, str(dispute.match_id), signing.keyring().public_keys):
        return Finding(False, "The receipt is not ours", f"{fault} It is no evidence.")
    stored = log.hash_at(dispute.match_id, receipt.seq)
    ours = f"This service signed it at event {receipt.seq}"
    if stored != receipt.hash:
        lost = "has no such event" if stored is None else "has another hash there"
        words = f"{ours}, and the stored log {lost}. It was rewritten, or restored from a backup."
        return Finding(False, "The receipt contradicts the log", words)
    later = " The disputed event came after that." * ((dispute.case.seq or 0) > receipt.seq)
    return Finding(True, "The receipt is genuine", f"{ours}, and the stored log agrees.{later}")
