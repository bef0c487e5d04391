"""A label for each move."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from finalcard.engine.commands import LegalMove
from finalcard.engine.state import DRAWN, PENALTY
from finalcard.engine.view import View
from finalcard.words.cast import Cast
from finalcard.words.terms import card_name, colour_name


def labels(view: View, cast: Cast) -> list[str]:
    """One for each entry of `legal`, and no two alike."""
    return [_in_position(move, view, cast) or label(move, cast) for move in view["legal"]]


def label(move: LegalMove, cast: Cast) -> str:
    """What is true of the move in any position."""
    if "card" not in move:
        return {
            "play": _("Play a card"),
            "draw": _("Draw"),
            "pass": _("Pass"),
            "call": _("Call Final Card"),
            "challenge": _("Challenge the Wild Draw Four"),
        }[move["type"]]
    card = card_name(move["card"])
    if "colour" in move:
        colour = colour_name(move["colour"])
        return _("Play {card} and name {colour}").format(card=card, colour=colour)
    if "target" in move:
        name = cast.names[move["target"]]
        return _("Play {card} and swap hands with {name}").format(card=card, name=name)
    return _("Play {card}").format(card=card)


def _in_position(move: LegalMove, view: View, cast: Cast) -> str | None:
    if "card" in move and view["turn"] != view["seat"]:
        card = card_name(move["card"])
        if "target" not in move:
            return _("Jump in with {card}").format(card=card)
        name = cast.names[move["target"]]
        return _("Jump in with {card} and swap hands with {name}").format(card=card, name=name)
    if move["type"] == "pass" and view["phase"] == DRAWN:
        return _("Keep the card and pass")
    if move["type"] != "draw":
        return None
    if view["phase"] == PENALTY:
        debt = view["debt"]
        words = ngettext("Draw {count} penalty card", "Draw {count} penalty cards", debt)
        return words.format(count=debt)
    if view["options"]["draw_to_play"] and not any("card" in other for other in view["legal"]):
        return _("Draw until a card fits")
    return _("Draw a card")
