"""Reading one room. It is prepared SQL, since a rush of new tables reads so many."""

from typing import Literal, TypeVar

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Model

from finalcard.common import db
from finalcard.matches import commitments
from finalcard.matches.models import Commitment
from finalcard.rooms.models import Member, Room

M = TypeVar("M", bound=Model)
Lock = Literal["", "FOR UPDATE", "FOR UPDATE SKIP LOCKED"]

_MEMBERS = "room_id = %(key)s::bigint AND NOT removed ORDER BY id"


def by_id(room_id: int, lock: Lock = "") -> Room | None:
    return _room(f"id = %(key)s::bigint {lock}", room_id)


def private(code: str, lock: Lock = "") -> Room | None:
    return _room(f"code = %(key)s AND pool = '' {lock}", code)


def commitment(room: Room) -> Commitment:
    found = _rows(Commitment, "room = %(key)s::bigint", room.id)
    return found[0] if found else commitments.of_room(room.id)


def _room(where: str, key: object) -> Room | None:
    """The members are a statement of their own, which sees whatever the lock waited for."""
    if not (found := _rows(Room, where, key)):
        return None
    [room] = found
    room.members = _rows(Member, _MEMBERS, room.id)
    return room


def _rows(model: type[M], where: str, key: object) -> list[M]:
    names = [field.attname for field in model._meta.concrete_fields]
    sql = f"SELECT {', '.join(names)} FROM {model._meta.db_table} WHERE {where}"
    return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in db.query(sql, {"key": key})]
