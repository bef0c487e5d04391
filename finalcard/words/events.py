"""A sentence for each event, from its redacted data."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from finalcard.engine import events as ev
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import BOT, TIMER
from finalcard.engine.options import RULESETS
from finalcard.engine.state import PENALTY
from finalcard.words import draws, endings
from finalcard.words.cast import Cast
from finalcard.words.terms import card_name, card_names, colour_name, duration

Shape = TypeVar("Shape")
Teller = Callable[[Shape, Cast], str]
_TELLERS: dict[str, Teller[Any]] = {}


def text(kind: str, data: ev.Data, cast: Cast) -> str:
    told = _TELLERS[kind](data, cast)
    sender = _sender(data, cast) if "command" in data else ""
    return f"{sender} {told}" if sender else told


def is_minor(kind: str, data: ev.Data) -> bool:
    """Whether its sentence only repeats the view, or another event of the same penalty."""
    if kind == ev.DEBT_RAISED:
        return bool(data["debt"] == data["added"])
    if kind == ev.DEBT_SETTLED:
        return not data["forgiven"]
    return kind in (ev.TURN_STARTED, ev.DRAWN_CARD_FITTED)


def whose_turn(cast: Cast, seat: int) -> str:
    return cast.about(seat, _("It is your turn."), _("It is {name}\u2019s turn."))


def _sender(data: ev.Data, cast: Cast) -> str:
    """Who really moved, when it was not the seat's own player."""
    seat = data["command"].get("seat")
    if data["command"]["type"] == "leave":  # its own sentence gives the cause
        return ""
    if data["by"] == TIMER:
        yours = _("Time ran out, so the timer moved for you.")
        return cast.about(seat, yours, _("Time ran out, so the timer moved for {name}."))
    if data["by"] == BOT and seat in cast.people:
        yours = _("A stand-in bot moved for you.")
        return cast.about(seat, yours, _("A stand-in bot moved for {name}."))
    return ""


def _tells(kind: ev.Kind[..., Shape]) -> Callable[[Teller[Shape]], Teller[Any]]:
    return partial(_TELLERS.setdefault, kind)


@_tells(ev.MATCH_STARTED)
def _match_started(data: ev.MatchStarted, cast: Cast) -> str:
    count = len(data["seats"])
    if data["practice"]:
        words = ngettext(
            "A practice match of {rules} began, with {count} seat.",
            "A practice match of {rules} began, with {count} seats.",
            count,
        )
    else:
        words = ngettext(
            "A match of {rules} began, with {count} seat.",
            "A match of {rules} began, with {count} seats.",
            count,
        )
    return words.format(rules=RULESETS[data["ruleset"]].title, count=count)


@_tells(ev.ROUND_DEALT)
def _round_dealt(data: ev.RoundDealt, cast: Cast) -> str:
    words = _("Round {round} was dealt, and the starter is {card}.")
    return words.format(round=data["round"], card=card_name(data["top"]))


@_tells(ev.TURN_STARTED)
def _turn_started(data: ev.TurnStarted, cast: Cast) -> str:
    if data["phase"] != PENALTY:
        return whose_turn(cast, data["seat"])
    yours = _("You must answer the penalty or draw it.")
    return cast.about(data["seat"], yours, _("{name} must answer the penalty or draw it."))


@_tells(ev.TURN_SKIPPED)
def _turn_skipped(data: ev.TurnSkipped, cast: Cast) -> str:
    return cast.about(data["seat"], _("You were skipped."), _("{name} was skipped."))


@_tells(ev.TURN_PASSED)
def _turn_passed(data: ev.TurnPassed, cast: Cast) -> str:
    return cast.about(data["seat"], _("You passed."), _("{name} passed."))


@_tells(ev.CARD_PLAYED)
def _card_played(data: ev.CardPlayed, cast: Cast) -> str:
    if data["card"] in WILDS:
        yours = _("You played {card} and named {colour}.")
        theirs = _("{name} played {card} and named {colour}.")
    elif data["jump_in"]:
        yours, theirs = _("You jumped in with {card}."), _("{name} jumped in with {card}.")
    else:
        yours, theirs = _("You played {card}."), _("{name} played {card}.")
    card, colour = card_name(data["card"]), colour_name(data["colour"])
    told = cast.about(data["seat"], yours, theirs, card=card, colour=colour)
    return " ".join((told, _("It was a bluff."))) if data.get("bluff") else told


@_tells(ev.CARDS_DRAWN)
def _cards_drawn(data: ev.CardsDrawn, cast: Cast) -> str:
    count, cards = data["count"], data.get("cards", [])
    yours, seen, unseen = draws.sentences(data["reason"], count)
    theirs = seen if cards else unseen
    return cast.about(data["seat"], yours, theirs, count=count, cards=card_names(cards))


@_tells(ev.DRAWN_CARD_FITTED)
def _drawn_card_fitted(data: ev.DrawnCardFitted, cast: Cast) -> str:
    if card := data.get("card"):
        yours, theirs = _("The {card} that you drew fits."), _("The {card} that {name} drew fits.")
        return cast.about(data["seat"], yours, theirs, card=card_name(card))
    return _("The card that {name} drew fits.").format(name=cast.names[data["seat"]])


@_tells(ev.PILE_RESHUFFLED)
def _pile_reshuffled(data: ev.PileReshuffled, cast: Cast) -> str:
    return ngettext(
        "The discards were shuffled into a new draw pile of {count} card.",
        "The discards were shuffled into a new draw pile of {count} cards.",
        data["draw_pile"],
    ).format(count=data["draw_pile"])


@_tells(ev.DIRECTION_REVERSED)
def _direction_reversed(data: ev.DirectionReversed, cast: Cast) -> str:
    if data["direction"] < 0:
        return _("Play now goes anticlockwise.")
    return _("Play now goes clockwise.")


@_tells(ev.DEBT_RAISED)
def _debt_raised(data: ev.DebtRaised, cast: Cast) -> str:
    debt = data["debt"]
    if debt > data["added"]:
        yours = ngettext(
            "The penalty grew to {count} card and moved to you.",
            "The penalty grew to {count} cards and moved to you.",
            debt,
        )
        theirs = ngettext(
            "The penalty grew to {count} card and moved to {name}.",
            "The penalty grew to {count} cards and moved to {name}.",
            debt,
        )
    else:
        yours = ngettext(
            "You got a penalty of {count} card.", "You got a penalty of {count} cards.", debt
        )
        theirs = ngettext(
            "{name} got a penalty of {count} card.", "{name} got a penalty of {count} cards.", debt
        )
    return cast.about(data["seat"], yours, theirs, count=debt)


@_tells(ev.DEBT_SETTLED)
def _debt_settled(data: ev.DebtSettled, cast: Cast) -> str:
    if count := data["forgiven"]:
        yours = ngettext(
            "No cards were left to draw, so you were forgiven {count} card.",
            "No cards were left to draw, so you were forgiven {count} cards.",
            count,
        )
        theirs = ngettext(
            "No cards were left to draw, so {name} was forgiven {count} card.",
            "No cards were left to draw, so {name} was forgiven {count} cards.",
            count,
        )
    else:
        yours, theirs = _("Your penalty is paid."), _("{name}\u2019s penalty is paid.")
    return cast.about(data["seat"], yours, theirs, count=count)


@_tells(ev.CHALLENGE_DECIDED)
def _challenge_decided(data: ev.ChallengeDecided, cast: Cast) -> str:
    if data["upheld"]:
        yours = _("You challenged {other} and won: the Wild Draw Four was a bluff.")
        to_you = _("{name} challenged you and won: the Wild Draw Four was a bluff.")
        theirs = _("{name} challenged {other} and won: the Wild Draw Four was a bluff.")
    else:
        yours = _("You challenged {other} and lost: the Wild Draw Four was honest.")
        to_you = _("{name} challenged you and lost: the Wild Draw Four was honest.")
        theirs = _("{name} challenged {other} and lost: the Wild Draw Four was honest.")
    return cast.between(data["seat"], data["accused"], yours, to_you, theirs)


@_tells(ev.HANDS_SWAPPED)
def _hands_swapped(data: ev.HandsSwapped, cast: Cast) -> str:
    return cast.between(
        data["seat"],
        data["target"],
        _("You swapped hands with {other}."),
        _("{name} swapped hands with you."),
        _("{name} swapped hands with {other}."),
    )


@_tells(ev.HANDS_ROTATED)
def _hands_rotated(data: ev.HandsRotated, cast: Cast) -> str:
    if data["direction"] < 0:
        return _("Every hand moved one seat anticlockwise.")
    return _("Every hand moved one seat clockwise.")


@_tells(ev.CALL_OMITTED)
def _call_omitted(data: ev.CallOmitted, cast: Cast) -> str:
    yours = _("You went down to one card without calling.")
    return cast.about(data["seat"], yours, _("{name} went down to one card without calling."))


@_tells(ev.CALL_MADE)
def _call_made(data: ev.CallMade, cast: Cast) -> str:
    if not data["automatic"]:
        return cast.about(data["seat"], _("You called Final Card!"), _("{name} called Final Card!"))
    yours = _("Final Card was called automatically for you.")
    return cast.about(data["seat"], yours, _("Final Card was called automatically for {name}."))


@_tells(ev.SEAT_CAUGHT)
def _seat_caught(data: ev.SeatCaught, cast: Cast) -> str:
    return cast.between(
        data["seat"],
        data["catcher"],
        _("You were caught by {other} without calling Final Card."),
        _("{name} was caught by you without calling Final Card."),
        _("{name} was caught by {other} without calling Final Card."),
    )


@_tells(ev.ROUND_ENDED)
def _round_ended(data: ev.RoundEnded, cast: Cast) -> str:
    won = endings.round_won(cast, data["winners"], data["round"], data["points"])
    return " ".join((_("Nobody could move."), won)) if data["blocked"] else won


@_tells(ev.MATCH_FINISHED)
def _match_finished(data: ev.MatchFinished, cast: Cast) -> str:
    winners, forfeit = data["winners"], data.get("forfeit", False)
    return endings.match_won(cast, winners, data["scores"][winners[0]], forfeit=forfeit)


@_tells(ev.MATCH_ABANDONED)
def _match_abandoned(data: ev.MatchAbandoned, cast: Cast) -> str:
    reason = "resigned" if data.get("resigned") else data["reason"]
    return endings.abandoned(cast, reason, data["losers"])


@_tells(ev.SEAT_LEFT)
def _seat_left(data: ev.SeatLeft, cast: Cast) -> str:
    # Under rules version 1, a resignation has the reason `left`.
    resigned = data["reason"] == "left" and data.get("resigned")
    yours, theirs = {
        "left": (
            _("You left, and a bot took the seat."),
            _("{name} left, and a bot took the seat."),
        ),
        "absent": (
            _("You were gone too long, and a bot took the seat."),
            _("{name} was gone too long, and a bot took the seat."),
        ),
        "hurried": (
            _("You did not move in time, and a bot took the seat."),
            _("{name} did not move in time, and a bot took the seat."),
        ),
        "resigned": (_("You resigned."), _("{name} resigned.")),
        "erased": (_("You left for good."), _("{name} left for good.")),
        "timeouts": (
            _("You missed too many turns, and forfeited the seat."),
            _("{name} missed too many turns, and forfeited the seat."),
        ),
    }["resigned" if resigned else data["reason"]]
    told = cast.about(data["seat"], yours, theirs)
    if data.get("draw"):
        return " ".join((told, _("Only bots were left to play, so that is a draw.")))
    return told


@_tells(ev.SEAT_HURRIED)
def _seat_hurried(data: ev.SeatHurried, cast: Cast) -> str:
    return cast.between(
        data["asker"],
        data["seat"],
        _("You gave {other} {time} to move."),
        _("{name} gave you {time} to move."),
        _("{name} gave {other} {time} to move."),
        time=duration(data["grace"]),
    )


@_tells(ev.SEAT_RETURNED)
def _seat_returned(data: ev.SeatReturned, cast: Cast) -> str:
    yours = _("You came back and took the seat from the bot.")
    return cast.about(data["seat"], yours, _("{name} came back and took the seat from the bot."))


@_tells(ev.SEAT_TAKEN)
def _seat_taken(data: ev.SeatTaken, cast: Cast) -> str:
    yours = _("Practice begins here, with you in this seat.")
    theirs = _("Practice begins here, with a person in {name}\u2019s seat.")
    return cast.about(data["seat"], yours, theirs)


@_tells(ev.CLOCK_RESTARTED)
def _clock_restarted(data: ev.ClockRestarted, cast: Cast) -> str:
    if seconds := data.get("seconds"):
        yours = _("An outage added {time} to your turn.")
        theirs = _("An outage added {time} to {name}\u2019s turn.")
        return cast.about(data["seat"], yours, theirs, time=duration(seconds))
    if data["reason"] == "outage":
        yours = _("The clock for your turn restarted, after an outage.")
        theirs = _("The clock for {name}\u2019s turn restarted, after an outage.")
    else:
        yours = _("The clock for your turn restarted, as the match resumed.")
        theirs = _("The clock for {name}\u2019s turn restarted, as the match resumed.")
    return cast.about(data["seat"], yours, theirs)
