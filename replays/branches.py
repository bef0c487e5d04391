"""A branch: a practice match that repeats its parent's commands up to a point, then plays on."""

from dataclasses import replace

from finalcard.common import clock, limits, problems
from finalcard.common.names import told_apart
from finalcard.engine import events as ev
from finalcard.engine.commands import PLAYER, Order, stored_command
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING
from finalcard.matches import access, log
from finalcard.matches.chain import Entry
from finalcard.matches.creating import (
    BOT_NAMES,
    Creator,
    Earlier,
    Sitter,
    create_match,
    require_storage,
)
from finalcard.matches.stored import StoredMatch

MOST_EVENTS_A_COMMAND = 500  # far more than drawing the whole deck takes


def create_branch(
    parent: StoredMatch,
    at: int,
    creator: Creator,
    name: str,
    *,
    seat: int | None,
    level: str | None,
    bot_delay_ms: int,
) -> StoredMatch:
    """`creator`, called `name`, takes `seat` once the command that holds event `at` is done."""
    access.require_open(parent, "Playing on")
    if at > parent.state.version:
        raise problems.invalid("at", f"This match has events 1 to {parent.state.version}.")
    if seat is not None and seat >= parent.state.seats:
        raise problems.invalid("seat", f"This match has seats 0 to {parent.state.seats - 1}.")
    limits.spend(limits.BRANCHES, creator.player)
    require_storage(creator, at)
    opening, *commands = _commands_through(parent, at)
    last = (commands[-1] if commands else opening)[-1]
    state = log.position_at(parent.id, parent.state.seed, last.seq).state
    if state.status != PLAYING:
        raise problems.invalid("at", "The match is over by then. Choose an earlier move.")
    if seat is None:
        held = parent.seats_of(creator.player)
        seat = held[0] if held and state.turn not in held else state.turn
    setup = replace(
        Setup.from_data(opening[0].data),
        practice=True,
        daily=None,
        parent={"match": str(parent.id), "at": last.seq},
        bot_delay_ms=bot_delay_ms,
    )
    # The first times are kept, so that an audit still finds each timer's move to be due.
    history = [Earlier(stored_command(first.data), first.at) for first, *_rest in commands]
    now = max(clock.stamp(clock.now()), last.at)
    history.append(Earlier(Order("take_seat", seat, level=level, by=PLAYER), now))
    return create_match(
        setup,
        _sitters(parent, seat, Sitter(creator.player, name)),
        creator,
        seed=state.seed,
        began_at=opening[0].at,
        history=history,
    )


def _commands_through(parent: StoredMatch, at: int) -> list[list[Entry]]:
    entries = log.entries(parent.id, through=at + MOST_EVENTS_A_COMMAND)
    return [group for group in ev.by_command(entries) if group[0].seq <= at]


def _sitters(parent: StoredMatch, taken: int, person: Sitter) -> list[Sitter]:
    """Bots keep the service's own names. No name that a person chose is copied."""
    levels = parent.state.setup.levels
    names = {
        seat: name
        for seat, name in enumerate(parent.names)
        if seat != taken and levels[seat] and name in BOT_NAMES
    }
    unused = [name for name in BOT_NAMES if name not in names.values()]
    spare = iter(sorted(unused, key=parent.names.__contains__))
    for seat in range(len(levels)):
        if seat != taken and seat not in names:
            names[seat] = next(spare)
    person = person._replace(name=told_apart(person.name, names.values()))
    return [person if seat == taken else Sitter(None, names[seat]) for seat in range(len(levels))]
