"""The names of cards, colours and seats, lists of them, and lengths of time."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from finalcard.engine import cards

_NAMES = {
    "violet": gettext_noop("Violet"),
    "crimson": gettext_noop("Crimson"),
    "gold": gettext_noop("Gold"),
    "ocean": gettext_noop("Ocean"),
    cards.SKIP: gettext_noop("Skip"),
    cards.REVERSE: gettext_noop("Reverse"),
    cards.DRAW_TWO: gettext_noop("Draw Two"),
    cards.WILD: gettext_noop("Wild"),
    cards.WILD_DRAW_FOUR: gettext_noop("Wild Draw Four"),
}


def colour_name(colour: str) -> str:
    return _(_NAMES[colour])


def card_name(card: cards.Card) -> str:
    colour, symbol = cards.COLOUR_OF[card], cards.SYMBOL_OF[card]
    name = symbol if symbol.isdigit() else _(_NAMES[symbol])
    if colour is None:
        return name
    return pgettext("card", "{colour} {symbol}").format(colour=colour_name(colour), symbol=name)


def card_names(held: Sequence[cards.Card]) -> str:
    return listed([card_name(card) for card in held])


def seat_label(seat: int) -> str:
    return _("Seat {seat}").format(seat=seat)


def listed(names: Sequence[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    first = pgettext("list", ", ").join(names[:-1])
    return pgettext("list", "{first} and {last}").format(first=first, last=names[-1])


def duration(seconds: int) -> str:
    """Such as "45 s" or "5 h 12 min". It never says more than there is."""
    units = (
        (pgettext("days", "{count} d"), seconds // 86_400),
        (pgettext("hours", "{count} h"), seconds // 3600 % 24),
        (pgettext("minutes", "{count} min"), seconds // 60 % 60),
        (pgettext("seconds", "{count} s"), seconds % 60),
    )
    first = next(place for place, (_unit, count) in enumerate(units) if count or place == 3)
    return " ".join(unit.format(count=count) for unit, count in units[first : first + 2] if count)
