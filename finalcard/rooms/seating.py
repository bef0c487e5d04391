"""Who is on which team, and who then sits where."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from uuid import UUID

from finalcard.common import problems
from finalcard.engine.blinding import Entrant, by_lot
from finalcard.engine.options import RULESETS, Options
from finalcard.matches.creating import new_seed
from finalcard.rooms.models import Member, Room

TEAMS = (0, 1)  # the even seats and the odd seats


def options_of(room: Room) -> Options:
    return replace(RULESETS[room.ruleset].options, **room.overrides)


def share_out_teams(room: Room, chosen: Mapping[UUID, int] = {}) -> None:
    """Places the `chosen` first. The rest keep their team if it has space, earliest first."""
    if any(room.member(player) is None for player in chosen):
        raise problems.invalid("teams", "It names someone who is not in the room.")
    if options_of(room).teams:
        placed = _placed(room.members, chosen, room.size // len(TEAMS))
    elif chosen:
        raise problems.invalid("teams", "Turn the `teams` option on first.")
    else:
        placed = {}
    for member in room.members:
        if member.team != placed.get(member.player_id):
            member.team = placed.get(member.player_id)
            member.save(update_fields=["team"])


def draw_seats(
    room: Room, seed: bytes | None = None, entropy: Mapping[UUID, str] = {}
) -> list[Member | None]:
    """Each seat's member, or None for a bot, by the lot that follows from `seed`."""
    sides = [room.members]
    if options_of(room).teams:
        sides = [[member for member in room.members if member.team == team] for team in TEAMS]
    bot: tuple[Entrant, Member | None] = (Entrant(True, None), None)
    return by_lot(
        seed or new_seed(),
        [
            [
                *((Entrant(False, entropy.get(member.player_id)), member) for member in side),
                *[bot] * (room.size // len(sides) - len(side)),
            ]
            for side in sides
        ],
    )


def _placed(members: Sequence[Member], chosen: Mapping[UUID, int], each: int) -> dict[UUID, int]:
    placed = dict(chosen)

    def headcount(team: int) -> int:
        return list(placed.values()).count(team)

    if max(map(headcount, TEAMS)) > each:
        raise problems.invalid("teams", f"A team has only {each} seats.")
    for member in members:
        if member.team is not None and headcount(member.team) < each:
            placed.setdefault(member.player_id, member.team)
    for member in members:
        placed.setdefault(member.player_id, min(TEAMS, key=headcount))
    return placed
