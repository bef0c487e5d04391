"""Invitations, as they are sent."""

from typing import Annotated, TypedDict
from uuid import UUID

from finalcard.common import clock
from finalcard.engine.declaring import Time
from finalcard.engine.options import RulesetName
from finalcard.invites.inviting import LASTS
from finalcard.invites.models import Invite
from finalcard.players.models import Player


class NamedPlayer(TypedDict):
    id: UUID
    name: str
    username: Annotated[str | None, "Null for a guest."]
    program: bool


def named(player: Player) -> NamedPlayer:
    return {
        "id": player.id,
        "name": player.public_name,
        "username": player.public_username,
        "program": player.program,
    }


class _Invite(TypedDict):
    id: UUID
    room: Annotated[str, "Its code. To join the room is to accept."]
    created_at: Time
    expires_at: Time


class SentInvite(_Invite):
    player: NamedPlayer


class ShownInvite(_Invite):
    sender: NamedPlayer
    ruleset: RulesetName
    size: int
    quiet: Annotated[bool, "It is one of very many, so do not interrupt the person with it."]


def to_sender(invite: Invite) -> SentInvite:
    return {**_shared(invite), "player": named(invite.recipient)}


def to_recipient(invite: Invite) -> ShownInvite:
    return {
        **_shared(invite),
        "sender": named(invite.sender),
        "ruleset": invite.room.ruleset,
        "size": invite.room.size,
        "quiet": invite.quiet,
    }


def _shared(invite: Invite) -> _Invite:
    return {
        "id": invite.id,
        "room": invite.room.code,
        "created_at": clock.stamp(invite.created_at),
        "expires_at": clock.stamp(invite.created_at + LASTS),
    }
