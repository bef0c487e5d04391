"""A position in a few lines, for a client that draws no table."""

from collections.abc import Iterator
from typing import cast as typed

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from finalcard.engine.cards import CARDS, WILDS
from finalcard.engine.outcomes import FORFEIT, LOSS
from finalcard.engine.state import FINISHED, PENALTY, PLAYING
from finalcard.engine.view import View
from finalcard.words import endings, events
from finalcard.words.cast import Cast
from finalcard.words.terms import card_name, card_names, colour_name

_IN_HAND = {card: place for place, card in enumerate(CARDS)}


def text(view: View, cast: Cast) -> str:
    """It reads only what a spectator's view has too."""
    return "\n".join(_position(view, cast)) if view["status"] == PLAYING else _result(view, cast)


def hand_text(view: View, cast: Cast) -> str:
    """A line for each hand that the view shows, the seat's own first."""
    lines = []
    for number, seat in sorted(enumerate(view["seats"]), key=lambda s: s[0] != view["seat"]):
        if seat["hand"]:
            cards = card_names(sorted(seat["hand"], key=_IN_HAND.__getitem__))
            yours, theirs = _("You hold {cards}."), _("{name} holds {cards}.")
            lines.append(cast.about(number, yours, theirs, cards=cards))
    return "\n".join(lines)


def _position(view: View, cast: Cast) -> Iterator[str]:
    top, turn, target = view["top"], view["turn"], view["options"]["target_score"]
    if top is None or turn is None:
        yield _("The cards have yet to be dealt.")
        return
    if target:
        yield ngettext(
            "This is round {round} of a match to {count} point.",
            "This is round {round} of a match to {count} points.",
            target,
        ).format(round=view["round"], count=target)
    seats = len(view["seats"])
    for number in ((turn + step * view["direction"]) % seats for step in range(seats)):
        yield " ".join(_seat(view, number, cast))
    if top in WILDS:
        words = _("The top card is {card}, and the colour is {colour}.")
    else:
        words = _("The top card is {card}.")
    yield words.format(card=card_name(top), colour=colour_name(typed(str, view["colour"])))
    if view["phase"] == PENALTY:
        debt = view["debt"]
        yours = ngettext(
            "You must answer a penalty of {count} card, or draw it.",
            "You must answer a penalty of {count} cards, or draw it.",
            debt,
        )
        theirs = ngettext(
            "{name} must answer a penalty of {count} card, or draw it.",
            "{name} must answer a penalty of {count} cards, or draw it.",
            debt,
        )
        yield cast.about(turn, yours, theirs, count=debt)
    else:
        yield events.whose_turn(cast, turn)


def _seat(view: View, number: int, cast: Cast) -> Iterator[str]:
    seat = view["seats"][number]
    count, score = seat["cards"], seat["score"]
    yours = ngettext("You have {count} card.", "You have {count} cards.", count)
    theirs = ngettext("{name} has {count} card.", "{name} has {count} cards.", count)
    yield cast.about(number, yours, theirs, count=count)
    if score:
        yours, theirs = _("Your score is {count}."), _("Their score is {count}.")
        yield cast.about(number, yours, theirs, count=score)
    if seat["away"]:
        yield cast.about(number, _("A bot is playing for you."), _("A bot is playing for them."))
    if view["uncalled"] == number:
        yours, theirs = _("You have not called Final Card."), _("They have not called Final Card.")
        yield cast.about(number, yours, theirs)


def _result(view: View, cast: Cast) -> str:
    seats, winners, ending = view["seats"], view["winners"], typed(str, view["ending"])
    if view["status"] == FINISHED and not view["voided"]:
        points = seats[winners[0]]["score"]
        return endings.match_won(cast, winners, points, forfeit=ending == FORFEIT)
    losers = [number for number in cast.people if seats[number]["outcome"] == LOSS]
    return endings.abandoned(cast, ending, losers)
