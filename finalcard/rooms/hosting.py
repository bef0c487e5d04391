"""What a host does: opening a room, changing its settings, starting its matches, and handing on."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction

from finalcard.common import limits, problems
from finalcard.engine.options import DEFAULT_RULESET, RULESETS
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS, ImpossibleSetup, Setup
from finalcard.matches.creating import Creator, Sitter, create_match
from finalcard.rooms import access, codes, entropy, history, membership, presence, seating
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room, RoomMatch

DEFAULTS: dict[str, Any] = {
    "ruleset": DEFAULT_RULESET,
    "size": 4,
    "bot_level": "smart",
    "bot_delay_ms": DEFAULT_BOT_DELAY_MS,
}
TRIES_FOR_A_FREE_CODE = 20


@transaction.atomic
def open_room(visitor: Visitor, settings: Mapping[str, Any]) -> Room:
    """`settings` holds any of the keys of `DEFAULTS`, and `options`."""
    room = Room(origin=visitor.origin, **DEFAULTS)
    _apply(room, settings)
    limits.spend(limits.NEW_ROOMS, visitor.player)
    limits.require_room(
        limits.OPEN_ROOMS,
        membership.rooms_of(visitor.player).count,
        Room.objects.filter(origin=visitor.origin).count,
        visitor.origin,
    )
    save_under_a_free_code(room)
    membership.admit(room, visitor)
    return room


@transaction.atomic
def change(
    code: str, visitor: Visitor, settings: Mapping[str, Any], teams: Mapping[UUID, int]
) -> Room:
    room = access.find(code, visitor, lock=True)
    access.require_host(room, visitor, "change the settings")
    if settings.keys() != {"locked"}:  # the lock alone is no part of a match
        access.require_lobby(room)
    before, rules = _choices(room), _rules(room)
    room.locked = settings.get("locked", room.locked)
    _apply(room, settings)
    if room.size < len(room.members):
        raise problems.invalid("size", f"There are {len(room.members)} people in the room.")
    seating.share_out_teams(room, teams)
    if _choices(room) != before:
        changed = {name: now for name, now in _rules(room).items() if now != rules.get(name)}
        history.record(room, history.SETTINGS_CHANGED, changed=changed)
    return room


def start(
    room: Room,
    visitor: Visitor,
    even_if_deserted: bool = False,
    members: Sequence[UUID] | None = None,
) -> None:
    """The locked room's first match, or a rematch. Of two starts at once, the second finds it.

    A deserted match is only left behind: its players can still go back to it. `members` are
    those whom the host believes to be in the room.
    """
    access.require_host(room, visitor, "start a match")
    if not (even_if_deserted and presence.is_deserted(room)):
        access.require_lobby(room)
    access.require_expected(room, members)
    deal(room, Creator(visitor.player, visitor.origin))


def deal(room: Room, creator: Creator | None) -> None:
    """Starts the locked room's match. It is its pool's only if no bot has a seat."""
    seed, seats, blind = entropy.spend(room)
    match = create_match(
        _setup(room, seats, room.overrides),
        [Sitter(member.player_id, member.name) if member else Sitter() for member in seats],
        creator,
        seed=seed,
        blind=blind,
        pool=room.pool if all(seats) else "",
    )
    RoomMatch.objects.create(code=room.code, match_id=match.id)
    room.match_id, room.starts_at = match.id, None
    if any(member.agreed for member in room.members):
        room.memberships.update(agreed=False)
        del room.members
    history.record(room, history.MATCH_STARTED, match=str(match.id))


@transaction.atomic
def hand_over(code: str, visitor: Visitor, player: UUID) -> Room:
    room = access.find(code, visitor, lock=True)
    access.require_host(room, visitor, "hand the role on")
    if not (member := room.member(player)):
        raise problems.invalid("player", "They are not in the room.")
    appoint(room, member)
    return room


@transaction.atomic
def take_over(code: str, visitor: Visitor) -> Room:
    """Of two who try at once, the second finds a host who is present."""
    room = access.find(code, visitor, lock=True)
    access.require_private(room, "host")
    member, host = access.require_member(room, visitor), room.host
    if host and host != member and host.player_id in presence.present(room):
        raise problems.conflict("host_present", "The host was here a moment ago.")
    appoint(room, member)
    return room


def appoint(room: Room, host: Member) -> None:
    if host != room.host:
        for member in room.members:
            member.appointed = member == host
        Member.objects.bulk_update(room.members, ["appointed"])
        history.record(room, history.HOST_CHANGED, host)


def _apply(room: Room, settings: Mapping[str, Any]) -> None:
    """House rules outlast a change of rule set; the other options follow the new preset."""
    for name in DEFAULTS.keys() & settings.keys():
        setattr(room, name, settings[name])
    asked = settings.get("options", {})
    _setup(room, [None] * room.size, room.overrides | asked)
    preset = RULESETS[room.ruleset].options.as_data()
    room.overrides = {
        name: value
        for name, value in (room.overrides | asked).items()
        if name not in asked or value != preset[name]
    }


def _setup(room: Room, seats: Sequence[Member | None], overrides: Mapping[str, Any]) -> Setup:
    levels = [None if member else room.bot_level for member in seats]
    try:
        return Setup.of(room.ruleset, levels, overrides, bot_delay_ms=room.bot_delay_ms)
    except ImpossibleSetup as error:
        field = "size" if error.field == "seats" else error.field
        raise problems.invalid(field, str(error)) from None


def _rules(room: Room) -> dict[str, Any]:
    return {**{name: getattr(room, name) for name in DEFAULTS}, **asdict(seating.options_of(room))}


def _choices(room: Room) -> list[Any]:
    return [_rules(room), room.overrides, room.locked, [member.team for member in room.members]]


def save_under_a_free_code(room: Room) -> None:
    for _ in range(TRIES_FOR_A_FREE_CODE):
        room.code = codes.new_code()
        try:
            with transaction.atomic():
                return room.save()
        except IntegrityError:
            continue
    raise problems.unavailable("No room code is free just now.")
