"""Asking for words with an answer."""

from rest_framework import serializers as s

from api.shared.endpoint import Endpoint
from api.shared.fields import Shape, Word
from finalcard.matches.viewing import NAMES, VOICES, Voice


class WordsQuery(Shape):
    words = s.BooleanField(
        default=False,
        help_text="Gives each event `text` and `minor`, and each view `labels`, `text` and"
        " `hand_text`.",
    )
    voice = Word(
        "voice",
        VOICES,
        default=NAMES,
        help_text="With `words`: `you` speaks to the seat instead of naming it, and `public` keeps"
        " each event's `text` to what a spectator knows.",
    )


def voice_asked(endpoint: Endpoint) -> Voice | None:
    """None unless the request asks for words. One that does not costs no reading of its query."""
    if "words" not in endpoint.request.META.get("QUERY_STRING", ""):
        return None
    asked = endpoint.query(WordsQuery)
    return asked["voice"] if asked["words"] else None
