"""Format 1's phrases: its common events and the cards' names, which it stores as numbers."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import zstandard

FILE = Path(__file__).with_name("dictionaries") / "phrases-1.zst"
FIRST_NAME = 0x80  # an event is ASCII, so the bytes from here on are free
_QUOTED = re.compile(rb'"[^"]*",?')


class Phrases:
    def __init__(self, names: Sequence[bytes], lines: Sequence[bytes]) -> None:
        self._short = {name: bytes([byte]) for byte, name in enumerate(names, FIRST_NAME)}
        self._long = [chr(byte) for byte in range(FIRST_NAME)] + [name.decode() for name in names]
        self._lines = [b"", *lines]
        self._numbers = {line: number for number, line in enumerate(lines, 1)}

    def shorten(self, lines: Sequence[bytes]) -> tuple[bytes, bytes]:
        """Each line's number, which is 0 for an uncommon one, and then the uncommon ones."""
        numbers = "".join([chr(self._numbers.get(line, 0)) for line in lines])
        rest = b"\n".join([line for line in lines if line not in self._numbers])
        return numbers.encode(), _QUOTED.sub(lambda it: self._short.get(it[0], it[0]), rest)

    def restore(self, numbers: bytes, rest: bytes, first: int, last: int) -> Iterator[bytes]:
        """The lines from one index up to another."""
        codes = numbers.decode()
        uncommon = iter(rest.split(b"\n")[codes.count("\0", 0, first) :])
        for code in map(ord, codes[first:last]):
            yield (
                self._lines[code]
                or next(uncommon, b"").decode("latin-1").translate(self._long).encode()
            )


@cache
def of_format_1() -> Phrases:
    names, _, lines = zstandard.decompress(FILE.read_bytes()).partition(b"\n\n")
    return Phrases(names.split(b"\n"), lines.split(b"\n"))
