"""Receipts: the service's signed word for how far a log had gone. Reading one needs no database."""

import re
from typing import Annotated, Any, NamedTuple, Self, TypedDict

from finalcard.engine.declaring import Between, Id, Pattern
from finalcard.matches import signing

HEX_DIGITS = {"hash": 64, "public_key": 64, "signature": 128}
_Hex = Annotated[str, Pattern("^[0-9a-fA-F]{64}$")]


class SignedReceipt(TypedDict):
    match: Id
    version: Annotated[int, Between(1, 2**31 - 1)]
    hash: Annotated[_Hex, "Of the event whose `seq` is `version`."]
    public_key: _Hex
    signature: Annotated[
        str,
        Pattern("^[0-9a-fA-F]{128}$"),
        "Ed25519, over `finalcard-receipt/1\\nMATCH\\nVERSION\\nHASH\\n`.",
    ]


class Receipt(NamedTuple):
    """With only `seq` and `hash`, as a view gives them, it is its holder's word alone."""

    seq: int
    hash: str
    match: str = ""
    public_key: str = ""
    signature: str = ""

    @classmethod
    def signed(cls, match: str, seq: int, last_hash: str) -> Self:
        receipt = cls(seq, last_hash, match)
        public_key, signature = signing.sign_message(receipt.text)
        return receipt._replace(public_key=public_key.hex(), signature=signature.hex())

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Raises `ValueError`, in words for whoever handed it over."""
        if not isinstance(data, dict) or not {"match", "version", *HEX_DIGITS} <= data.keys():
            raise ValueError("A receipt has match, version, hash, public_key and signature.")
        if not re.fullmatch(r"[\w-]{1,64}", str(data["match"]), re.ASCII):
            raise ValueError("A receipt's `match` is a match's id.")
        if type(data["version"]) is not int or data["version"] < 1:
            raise ValueError(
                "A receipt's `version` counts from 1, and is written as a whole number."
            )
        for name, digits in HEX_DIGITS.items():
            if not re.fullmatch(f"[0-9a-fA-F]{{{digits}}}", str(data[name])):
                raise ValueError(f"A receipt's `{name}` is {digits} hex digits.")
        in_hex = {name: str(data[name]).lower() for name in HEX_DIGITS}
        return cls(data["version"], match=str(data["match"]), **in_hex)

    def as_data(self) -> SignedReceipt:
        return {
            "match": self.match,
            "version": self.seq,
            "hash": self.hash,
            "public_key": self.public_key,
            "signature": self.signature,
        }

    @property
    def text(self) -> bytes:
        return f"finalcard-receipt/1\n{self.match}\n{self.seq}\n{self.hash}\n".encode()

    @property
    def is_genuine(self) -> bool:
        """Whether its own key signed it. Whose key that is, is another question."""
        key, signature = bytes.fromhex(self.public_key), bytes.fromhex(self.signature)
        return signing.is_message_signed(self.text, key, signature)
