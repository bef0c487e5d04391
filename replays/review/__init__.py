"""A review of one seat's decisions, judged only by what that seat could know. Pure."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import Annotated, Literal, NamedTuple, TypedDict

from bots_worker.policies.sight import Sight, sight_of
from finalcard.engine import events as ev
from finalcard.engine.commands import (
    BOT,
    CALL,
    SENDERS,
    TIMER,
    Command,
    LegalMove,
    Move,
    stored_command,
)
from finalcard.engine.declaring import OneOf
from finalcard.engine.events import Event, Fact
from finalcard.engine.evolve import apply
from finalcard.engine.legal import legal
from finalcard.engine.state import State
from finalcard.engine.visibility import redact
from replays.review.estimates import Estimate, estimate
from replays.review.knowledge import Dealer, Knowledge
from replays.review.reasons import reason

REVIEW_VERSION = 2
DIGITS = 6  # of a chance: enough that a page, which rounds it again, gets the true percentage

MISTAKE, INACCURACY = 0.08, 0.03  # the least loss of win chance that earns each mark
UNCERTAINTY_IN_ERRORS = 2.0
NOISE_IN_ERRORS = 2.5  # wider, because the best of several estimates is flattered by luck
COSTLIEST = 3
Mark = Literal["mistake", "inaccuracy"]

# Work is counted, not timed, so that a review is the same on every machine. A unit is about one
# simulated command.
USUAL_WORK, MAX_WORK = 250_000, 1_000_000
MIN_DEALS, MAX_DEALS = 24, 160


class Alternative(TypedDict):
    move: LegalMove
    win_chance: Annotated[float, "The estimated chance, 0 to 1, of winning the round."]
    uncertainty: Annotated[float, "Two standard errors of the estimate."]
    played: bool
    mark: Annotated[Mark | None, "What it would earn. Null if it cannot be told from the best."]
    reason: Annotated[str, "How it compares with the best."]


class Decision(TypedDict):
    seq: Annotated[int, "The first event of the move."]
    at: Annotated[int, "The position before the move: the `at` for a branch."]
    round: int
    played: LegalMove
    by: Annotated[str, OneOf(SENDERS), "Who made the move."]
    win_chance: float
    loss: Annotated[float, "The best move's `win_chance`, less the played one's."]
    mark: Mark | None
    reason: str
    alternatives: Annotated[list[Alternative], "Best first, the played move among them."]


class ShownReview(TypedDict):
    seat: int
    review_version: int
    decisions: list[Decision]
    costliest: Annotated[list[int], "The `seq` of up to three decisions."]
    truncated: Annotated[bool, "The match is too long for its last decisions to be here."]


class Turn(NamedTuple):
    """A real decision. `state` and `knowledge` hold only until the next one is asked for."""

    state: State
    knowledge: Knowledge
    command: Command
    moves: list[Move]

    @property
    def work_a_deal(self) -> int:
        return len(self.moves) * (self.state.seats + 2)


def review(
    events: Sequence[Fact],
    seed: bytes,
    seat: int,
    judged: Sequence[Decision] = (),
    on_progress: Callable[[list[Decision]], None] = lambda _decisions: None,
) -> ShownReview:
    """`events` is the match's log from its first event.

    `on_progress` gets the decisions so far, after each one. If it raises, a later call goes on from
    there when it is given them as `judged`.
    """
    seats = len(ev.data_of(events[0], ev.MATCH_STARTED)["seats"])
    if not 0 <= seat < seats:
        raise ValueError(f"This match has seats 0 to {seats - 1}, not {seat}.")
    deals = deals_for(events, seed, seat)
    decisions, work = list(judged), 0
    for number, turn in enumerate(turns(events, seed, seat)):
        work += deals * turn.work_a_deal
        if work > MAX_WORK:
            break
        if number == len(decisions):
            decisions.append(judge(turn, deals))
            on_progress(decisions)
    costly = [decision for decision in decisions if decision["loss"]]
    costly.sort(key=lambda decision: (decision["mark"] is None, -decision["loss"]))
    return {
        "seat": seat,
        "review_version": REVIEW_VERSION,
        "decisions": decisions,
        "costliest": [decision["seq"] for decision in costly[:COSTLIEST]],
        "truncated": work > MAX_WORK,
    }


def deals_for(events: Sequence[Fact], seed: bytes, seat: int) -> int:
    """How many made-up deals each of the seat's decisions is tried on."""
    work_a_deal = sum(turn.work_a_deal for turn in turns(events, seed, seat))
    return max(MIN_DEALS, min(USUAL_WORK // max(1, work_a_deal), MAX_DEALS))


def copied_in(events: Sequence[Fact]) -> int:
    """How many of a branch's events repeat its parent's. Its own player had no part in those."""
    parent = ev.data_of(events[0], ev.MATCH_STARTED)["parent"]
    return parent["at"] if parent else 0


def turns(events: Sequence[Fact], seed: bytes, seat: int, forced: bool = False) -> Iterator[Turn]:
    """Each of `seat`'s moves that was chosen from several, or even from one if `forced`."""
    state, copied = State(seed), copied_in(events)
    knowledge = Knowledge(state.setup)
    for event in events:
        is_new = state.version >= copied and ev.opens_command(event)
        if is_new and event.data["command"].get("seat") == seat:
            command = stored_command(event.data)
            moves = [move for move in legal(state, seat) if move != CALL]
            if isinstance(command, Command) and command.move in moves and (forced or moves[1:]):
                yield Turn(state, knowledge, command, moves)
        apply(state, event.type, event.data)
        if event.type == ev.ROUND_DEALT:
            knowledge = Knowledge(state.setup)
        knowledge.note(Event(event.type, redact(event, state.setup, seat)))


def sight_at(turn: Turn) -> Sight:
    sight = sight_of(turn.state, turn.command.seat, tuple)
    return sight._replace(recall=lambda: turn.knowledge.memory)


def dealing_at(turn: Turn) -> tuple[Dealer, Random]:
    """What makes up the deals for a decision. They are the same whichever moves are tried."""
    sight = sight_at(turn)
    dealer = Dealer(sight, turn.knowledge, sight.view["ruleset"])
    return dealer, Random(f"{sight.seat}:{sight.view['version']}")


def judge(turn: Turn, deals: int) -> Decision:
    sight, played = sight_at(turn), turn.command.move
    at, (dealer, chance) = sight.view["version"], dealing_at(turn)
    estimates = estimate(dealer, sight.seat, turn.moves, deals, chance)
    chances = {move: round(each.mean, DIGITS) for move, each in estimates.items()}
    ranked = sorted(turn.moves, key=lambda move: (-chances[move], move != played))
    best = ranked[0]
    losses = {move: round(chances[best] - chances[move], DIGITS) for move in ranked}
    marks = {move: _mark(losses[move], estimates[best], estimates[move]) for move in ranked}
    reasons = {move: reason(sight, move, best, losses[move], bool(marks[move])) for move in ranked}
    return {
        "seq": at + 1,
        "at": at,
        "round": sight.view["round"],
        "played": played.as_data(),
        "by": turn.command.by,
        "win_chance": chances[played],
        "loss": losses[played],
        "mark": marks[played],
        "reason": _who_moved(turn) + reasons[played],
        "alternatives": [
            {
                "move": move.as_data(),
                "win_chance": chances[move],
                "uncertainty": _uncertainty(estimates[move]),
                "played": move == played,
                "mark": marks[move],
                "reason": reasons[move],
            }
            for move in ranked
        ],
    }


def _uncertainty(each: Estimate) -> float:
    return round(UNCERTAINTY_IN_ERRORS * each.error, 3)


def _mark(loss: float, best: Estimate, played: Estimate) -> Mark | None:
    noise = max(NOISE_IN_ERRORS * best.less(played).error, _uncertainty(best), _uncertainty(played))
    if loss < INACCURACY or loss <= noise:
        return None
    return "mistake" if loss >= MISTAKE else "inaccuracy"


def _who_moved(turn: Turn) -> str:
    if turn.command.by == TIMER:
        return "The timer made this move. "
    stood_in = turn.command.by == BOT and turn.command.seat in turn.state.away
    return "A bot made this move while the player was away. " if stood_in else ""
