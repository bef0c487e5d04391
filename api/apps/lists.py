"""An app's players, matches and leaderboard, as they are asked for and shown."""

from collections.abc import Sequence
from typing import Annotated, Any, TypedDict
from uuid import UUID

import orjson

from api.players.profile import PlayerRecord, shown_record
from api.records.leaderboard import Leader
from api.records.routes import HistorySeat, ListedMatch, MatchesQuery
from api.shared.fields import Moment, Word
from finalcard.common import clock
from finalcard.engine.declaring import Time, only
from finalcard.engine.state import STATUSES
from finalcard.integrations import listing
from finalcard.matches import snapshots, viewing
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch
from finalcard.players import sanctions
from finalcard.players.models import BAN, Player
from finalcard.records import xp
from finalcard.records.models import Record

Ref = Annotated[str, "Your own id for the player."]


class AppPlayer(TypedDict):
    id: UUID
    ref: Ref
    name: str
    username: Annotated[str | None, "Null unless the person has claimed this player."]
    banned: bool
    created_at: Time
    record: PlayerRecord
    xp: int
    level: int


def shown_players(players: Sequence[Player]) -> list[AppPlayer]:
    records = Record.objects.in_bulk([player.id for player in players])
    bans = sanctions.in_force().filter(kind=BAN, player__in=players)
    banned = set(bans.values_list("player_id", flat=True))
    return [_player(each, records.get(each.id, Record()), each.id in banned) for each in players]


def _player(player: Player, record: Record, is_banned: bool) -> AppPlayer:
    return {
        "id": player.id,
        "ref": player.ref,
        "name": player.name,
        "username": player.public_username,
        "banned": is_banned,
        "created_at": clock.stamp(player.created_at),
        "record": shown_record(record),
        "xp": record.xp,
        "level": xp.level_at(record.xp),
    }


class AppMatchesQuery(MatchesQuery):
    status = Word("status", STATUSES, required=False)
    ended_since = Moment(required=False, help_text="Ended at or after this time, or date in UTC.")
    order = Word(
        "order",
        listing.ORDERS,
        default="started",
        help_text="`ended` lists only ended matches, the latest to end first.",
    )


class AppSeat(HistorySeat):
    ref: Annotated[str | None, "Null unless one of your players holds the seat."]


class AppMatch(ListedMatch):
    seats: list[AppSeat]
    metadata: Annotated[Any, "Whatever you gave the match, or null."]
    started_at: Time
    ended_at: Time | None


def shown_matches(app_id: UUID, rows: Sequence[Match]) -> list[AppMatch]:
    loaded = snapshots.load_all([row.id for row in rows])
    return [_match(app_id, row, loaded[row.id]) for row in rows]


def _match(app_id: UUID, row: Match, match: StoredMatch) -> AppMatch:
    view = viewing.view(match, None, None)
    refs = {seat: holder.ref for seat, holder in match.details.items() if holder.app == app_id}
    metadata = row.metadata if row.creator_id == app_id else None
    return {
        **only(ListedMatch, view),
        "seats": [
            {**only(HistorySeat, seat), "ref": refs.get(number)}
            for number, seat in enumerate(view["seats"])
        ],
        "metadata": orjson.Fragment(metadata) if metadata else None,
        "started_at": clock.stamp(row.created_at),
        "ended_at": match.position.at if match.has_ended else None,
    }


class AppLeader(Leader):
    ref: Ref
