"""Times and rules in an admin's words. The engine decides; this only describes."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine import giving_up
from finalcard.engine.commands import TIMER
from finalcard.engine.options import Options
from finalcard.engine.state import State
from finalcard.matches.chain import Entry

_CALL = (
    "A play that leaves one card must carry the Final Card call, or be followed by it before"
    " another seat {catching}. Otherwise the seat is caught and draws two cards. Commands count in"
    " the order in which they are stored."
)
CALL_RULES = {
    "before_play": _CALL.format(catching="plays a card"),
    "before_move": _CALL.format(catching="plays, draws, passes or challenges"),
    "automatic": "The Final Card call is automatic in this match, so nobody can be caught.",
}
_CHALLENGE = (
    "A Wild Draw Four is a bluff if its player held a card of the colour then in play. A bluffer"
    " draws the whole debt; a wrong challenger draws the debt plus two, and loses the turn."
)
_DEBT = "After a Draw Two or a Wild Draw Four the next seat owes 2 or 4 more cards."
_DEAL = "Every deal follows from the seed, whose hash was fixed before the first one."
_TIMER = "A turn lasts {length}. Then the service finishes it as a Smart bot would."
_LAST_TURN = "A turn lasts {length}. Whoever misses {count} in a row gives up as the last runs out."
_RESIGNING = (
    "A person who resigns, is erased or misses too many turns gives up, and a Smart bot plays their"
    " seat. They lose, unless their rivals had all given up first. With no person left, it ends."
)
_FIRST_RESIGNING = (
    "This match began under the first rules. A person who resigns loses, and a Smart bot plays"
    " their seat to the end, so their rivals can lose too. With no person left, it ends."
)
_FORFEIT = "When every other side has given up, the last one wins at once."
_RULES = {
    ev.MATCH_STARTED: f"The options are fixed when the match starts. {_DEAL}",
    ev.ROUND_DEALT: f"Each seat gets seven cards, and the starter is never a wild. {_DEAL}",
    ev.TURN_STARTED: "The turn goes to the next seat in the direction of play.",
    ev.TURN_SKIPPED: "A Skip, a penalty, or a Reverse between two seats costs a seat its turn.",
    ev.TURN_PASSED: "A seat may pass after drawing a card that fits, or when nothing can be drawn.",
    ev.CARD_PLAYED: "A card fits if it is a wild, has the colour in play, or has the top card's"
    " number or symbol.",
    ev.PILE_RESHUFFLED: "When the draw pile is empty, the discards under the top card get the"
    " seed's next shuffle and take its place.",
    ev.DIRECTION_REVERSED: "A Reverse flips the direction. With two seats it is also a Skip.",
    ev.DEBT_SETTLED: "A debt is drawn whole. What cannot be drawn is forgiven.",
    ev.CHALLENGE_DECIDED: _CHALLENGE,
    ev.HANDS_SWAPPED: "A 7 swaps hands with the seat that it names, unless it is the last card.",
    ev.HANDS_ROTATED: "After a 0 every hand moves on one seat, unless it is the last card.",
    ev.ROUND_ENDED: "The seat that plays its last card wins, and scores its rivals' cards. If every"
    " seat passes in a row, the fewest points in hand win, and score the difference.",
    ev.MATCH_FINISHED: "The match ends when a round's winner has the target score or more.",
    ev.MATCH_ABANDONED: "A match is abandoned when nobody has moved for too long, when its log is"
    " full, or when it is voided. Whoever left or stalled it loses; a void is a draw for all.",
    ev.SEAT_LEFT: "A Smart bot plays the seat of a person who leaves or stays away too long.",
    ev.SEAT_HURRIED: "Whoever is hurried must move in time, or a bot takes their seat.",
    ev.SEAT_RETURNED: "A person may take their seat back, with the hand as the bot left it.",
    ev.SEAT_TAKEN: "A branch is practice: one person plays on from a point in another match.",
    ev.CLOCK_RESTARTED: "Nobody loses a turn to an outage or a pause, so the clock restarts.",
}
_DRAW_RULES = {
    "starter": "When the starter is a Draw Two, the first player draws two and misses the turn.",
    "bluff": _CHALLENGE,
    "wrong_challenge": _CHALLENGE,
}


def rules_of(command: Sequence[Entry], event: Entry, state: State) -> list[str]:
    """The rule behind `event`, then that behind the move that caused it."""
    moves = [entry for entry in command if entry.type == ev.CARD_PLAYED] or [command[0]]
    rules, options = [_rule(entry, state) for entry in (event, *moves)], state.options
    if command[0].data.get("by") == TIMER and (options.turn_hours or options.turn_seconds):
        hours, seconds = options.turn_hours, options.turn_seconds
        length = f"{hours} h" if hours else f"{seconds} seconds"
        rule = _LAST_TURN if command[0].type == ev.SEAT_LEFT else _TIMER
        rules.append(rule.format(length=length, count=options.forfeit_after))
    return list(dict.fromkeys(filter(None, rules)))


def _rule(event: Entry, state: State) -> str | None:
    kind, options = event.type, state.options
    reason = event.data.get("reason") if kind == ev.CARDS_DRAWN else None
    if kind in (ev.CALL_MADE, ev.CALL_OMITTED, ev.SEAT_CAUGHT) or reason == "caught":
        return CALL_RULES[options.call]
    if kind == ev.DEBT_RAISED or reason == "penalty" or event.data.get("phase") == "penalty":
        return _debt_rule(options)
    if kind in (ev.CARDS_DRAWN, ev.DRAWN_CARD_FITTED):
        return _DRAW_RULES.get(reason or "") or _draw_rule(options)
    if event.data.get("jump_in"):
        return (
            "Out of turn, a seat may jump in with a coloured card identical to the top card. In a"
            " race the first command stored wins."
        )
    if event.data.get("forfeit"):
        return _FORFEIT
    if event.data.get("resigned"):
        return _RESIGNING if giving_up.has_forfeits(state) else _FIRST_RESIGNING
    return _RULES.get(ev.SEAT_HURRIED if event.data.get("reason") == "hurried" else kind)


def _debt_rule(options: Options) -> str:
    answers = ["stack a card of the same symbol"] * options.stacking
    answers += ["challenge a Wild Draw Four"] * options.challenge
    unless = f" It may instead {' or '.join(answers)}." if answers else ""
    return f"{_DEBT} It draws them and misses its turn.{unless}"


def _draw_rule(options: Options) -> str:
    when = "whatever it holds" if options.draw_when_able else "only if no card of its own fits"
    many = "one card, or until one fits if it holds none" if options.draw_to_play else "one card"
    then = "must be played" if options.force_play else "may be played or kept"
    return f"The seat on turn may draw {when}. It draws {many}. A drawn card that fits {then}."


def time_of(moment: datetime) -> str:
    return clock.stamp(moment)[11:-1]


def span(length: timedelta) -> str:
    """Exact to the millisecond, however long it is."""
    total = abs(length) // timedelta(milliseconds=1)
    if total < 1000:
        return f"{total} ms"
    hours, minutes, seconds = total // 3_600_000, total // 60_000 % 60, total % 60_000 / 1000
    return f"{hours} h " * (hours > 0) + f"{minutes} min " * (total >= 60_000) + f"{seconds:.3f} s"
