"""A view in a few words, for its picture and for the preview of its link."""

from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext, pgettext

from finalcard.engine.options import RULESETS
from finalcard.engine.outcomes import FORFEIT, WIN
from finalcard.engine.state import FINISHED, PLAYING
from finalcard.engine.view import SeatView, View
from finalcard.words.cast import set_apart

LEVELS = {
    "casual": gettext_noop("Easy"),
    "smart": gettext_noop("Medium"),
    "master": gettext_noop("Hard"),
    "expert": gettext_noop("Expert"),
}


class Outcome(NamedTuple):
    seat: int | None  # whose name `headline` has as `{name}`, if anybody's
    headline: str
    detail: str
    stand_in: str = ""  # what a stand-in did towards the win

    @property
    def words(self) -> str:
        """For a picture, which sets the name on a line of its own."""
        return self.headline.format(name="").strip()


def role(view: View, seat: int) -> str:
    """Its team, or else its bot's level."""
    level = view["seats"][seat].get("level")
    return _team(seat) if view["options"]["teams"] else _(LEVELS[level]) if level else ""


def score(seat: SeatView) -> str:
    return pgettext("points", "{count} pts").format(count=seat["score"])


def setting(view: View) -> str:
    """Such as "Daily Match 2031-03-05 · Round 2 · First to 500"."""
    target, is_running = view["options"]["target_score"], view["status"] == PLAYING
    parts = [
        _("Daily Match {day}") if view["daily"] else _("{rules} rules"),
        view["practice"] and _("Practice"),
        is_running and target and view["round"] and _("Round {round}"),
        _("First to {target}") if target else _("One round"),
    ]
    return " · ".join(part for part in parts if isinstance(part, str)).format(
        day=view["daily"], rules=RULESETS[view["ruleset"]].title, round=view["round"], target=target
    )


def outcome(view: View) -> Outcome:
    """Of a match that has ended."""
    if view["voided"]:
        return Outcome(None, _("Match voided"), _("An admin ruled it a draw for all"))
    if view["status"] != FINISHED:
        is_empty = view["ending"] == "resigned"
        why = _("Nobody was left to play it") if is_empty else _("It ended without a winner")
        return Outcome(None, _("Match abandoned"), why)
    first, is_forfeit = view["winners"][0], view["ending"] == FORFEIT
    seat = view["seats"][first]
    detail = _("Every rival gave up") if is_forfeit else _tally(seat["score"], view["round"])
    note = _stand_in(*(view["seats"][winner] for winner in view["winners"]))
    if view["options"]["teams"]:
        wins = _("{team} wins by forfeit") if is_forfeit else _("{team} wins")
        return Outcome(None, wins.format(team=_team(first)), detail, note)
    if seat["outcome"] != WIN:  # under rules version 1
        return Outcome(first, _("{name} resigned, and a bot won"), detail)
    wins = _("{name} wins by forfeit") if is_forfeit else _("{name} wins the match")
    return Outcome(first, wins, detail, note)


def title(view: View) -> str:
    seat, headline, detail, stand_in = outcome(view)
    if seat is not None:
        headline = headline.format(name=set_apart(view["seats"][seat]["name"]))
    return f"{headline}: {detail[0].lower()}{detail[1:]}" + (stand_in and f", {stand_in}")


def description(view: View) -> str:
    players = []
    for number, seat in enumerate(view["seats"]):
        notes = [
            view["options"]["teams"] and _team(number),
            seat["kind"] == "bot" and _("bot"),
            not view["voided"] and (_("gave up") if seat.get("resigned") else score(seat)),
            _stand_in(seat),
        ]
        name, noted = set_apart(seat["name"]), ", ".join(note for note in notes if note)
        players.append(f"{name} ({noted})" if noted else name)
    return f"{', '.join(players)}. {setting(view)}."


def _team(seat: int) -> str:
    return _("Team B") if seat % 2 else _("Team A")


def _tally(points: int, rounds: int) -> str:
    """A message has only one plural, so the points are one of their own."""
    scored = ngettext("{count} point", "{count} points", points).format(count=points)
    words = ngettext("{points} in {count} round", "{points} in {count} rounds", rounds)
    return words.format(points=scored, count=rounds)


def _stand_in(*seats: SeatView) -> str:
    """Nothing, if they made every move themselves."""
    theirs, moves = sum(s["stand_in_moves"] for s in seats), sum(s["moves"] for s in seats)
    words = ngettext(
        "{theirs} of {count} move by a stand-in", "{theirs} of {count} moves by a stand-in", moves
    )
    return words.format(theirs=theirs, count=moves) if theirs else ""
