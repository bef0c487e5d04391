"""Server-Sent Events, parsed as the HTML standard says."""

import codecs
import re
from collections.abc import Iterator

from finalcard_client.errors import NoAnswer

MOST_CHARACTERS = 16_000_000  # of one message
_LINE_END = re.compile(r"\r\n|\r|\n")


class Parser:
    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
        self._unread = ""
        self._after_cr = False
        self._fields: dict[str, str] = {}

    def feed(self, chunk: bytes) -> Iterator[dict[str, str]]:
        """The fields of each message that `chunk` completes. One cut short is never given."""
        if not (text := self._decoder.decode(chunk)):
            return
        # A line ends at its CR without waiting, since no LF may follow.
        rest = text.removeprefix("\n") if self._after_cr else text
        self._after_cr = text.endswith("\r")
        first, *others = _LINE_END.split(rest)
        *lines, self._unread = self._unread + first, *others
        for line in lines:
            name, _colon, value = line.partition(":")
            value = value.removeprefix(" ")
            if not line and self._fields:
                fields, self._fields = self._fields, {}
                yield fields
            elif name == "data" and name in self._fields:
                self._fields[name] += f"\n{value}"
            elif name in ("data", "event") or (name == "id" and "\0" not in value):
                self._fields[name] = value
        if len(self._unread) + len(self._fields.get("data", "")) > MOST_CHARACTERS:
            raise NoAnswer(f"A stream's message is over {MOST_CHARACTERS:,} characters long.")
