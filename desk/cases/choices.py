"""The rulings that are open on a case, each with all that it would do."""

from typing import NamedTuple

from desk import log
from desk.models import BANNED, DISMISSED, NAME_RESET, REINSTATE, UNDONE_BY, UPHELD, VOIDED, Case
from desk.sanctions import bans, names
from desk.sanctions.forms import UNDOINGS
from finalcard.engine.state import PLAYING
from finalcard.matches import settling
from finalcard.matches.models import Match
from finalcard.players import holds

FOLLOWING = "Records, ratings, XP, challenges, streaks, the leaderboard and the standings follow."
TOLD = "Its players are told, and the public ledger records it."


class Choice(NamedTuple):
    outcome: str
    label: str
    effects: str
    warning: str = ""


def open_on(case: Case) -> list[Choice]:
    if case.against:
        return [
            Choice(DISMISSED, "Dismiss", "The appeal fails, and nothing changes."),
            _grant(case),
        ]
    match, stays = case.match, ""
    if match:
        stays = "The match stays void." if match.voided else "The result stands."
    choices = [
        Choice(DISMISSED, "Dismiss", f"The complaint is mistaken. {stays}"),
        Choice(UPHELD, "Uphold", f"The complaint is right, but nothing more is done. {stays}"),
    ]
    change = match and (_reinstating(match) if match.voided else _voiding(match))
    return [*choices, change] if change else choices


def _voiding(match: Match) -> Choice:
    effects = f"It becomes a draw for all, with no points or XP. {FOLLOWING} {TOLD}"
    if match.status == PLAYING:
        warning = "This cannot be undone: the match is still running, and a void ends it."
        return Choice(VOIDED, "Void the match", effects, warning)
    return Choice(VOIDED, "Void the match", f"{effects} It can be reinstated later.")


def _reinstating(match: Match) -> Choice | None:
    if settling.was_ended_by_a_void(match):
        return None
    appeals = "It also answers every appeal against the void."
    effects = f"Its result counts again. {FOLLOWING} {TOLD} {appeals}"
    return Choice(REINSTATE, "Reinstate the match", effects)


def _grant(appeal: Case) -> Choice:
    act, player = appeal.against, appeal.player
    assert act
    banned = act.player_id if act.kind == BANNED else None
    if banned and holds.in_force().filter(player_id=banned).exists():
        held = "Their username stays taken until you lift the ban on their page."
        return Choice(UPHELD, "Uphold", f"They were right, but have been erased. {held}")
    if not log.stands(act):
        over = "But what they appeal against has been undone, replaced or has run out."
        return Choice(UPHELD, "Uphold", f"They are right. {over} Nothing more is done.")
    if appeal.match:
        too_late = Choice(UPHELD, "Uphold", f"They are right. {settling.CUT_SHORT}")
        return _reinstating(appeal.match) or too_late
    if player is None:
        return Choice(UPHELD, "Uphold", "They were right, but have been erased.")
    effects = ["They can chat and change their name again."]
    if act.kind == BANNED:
        effects = ["They can play again, and return to the rankings.", *bans.on_lifting(player)]
    elif act.kind == NAME_RESET:
        effects = [f"They are called {names.last_reset(player).name} again, in old replays too."]
    return Choice(UPHELD, f"Uphold, and {UNDOINGS[UNDONE_BY[act.kind]].lower()}", " ".join(effects))
