"""A player's side of a case: reporting what they can see, and what they may read of the outcome."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from desk.cases import disputes, opening, transcripts
from desk.models import MESSAGE, PLAYER, REPORT_KINDS, STATUSES, Case, Report
from finalcard.common import clock, limits, problems
from finalcard.engine.declaring import OneOf, Time
from finalcard.matches import access, snapshots
from finalcard.players import profiles
from finalcard.players.models import Player
from finalcard.rooms import chat, codes
from finalcard.rooms.access import Visitor


@transaction.atomic
def of_player(reporter: Visitor, reason: str, player: UUID) -> Report:
    accused = _accuse(reporter, player, "player")
    case = opening.open_or_join(PLAYER, {"player": accused}, name=accused.name)
    return _add(case, reporter, reason)


@transaction.atomic
def of_match(reporter: Visitor, reason: str, match: UUID, seat: int | None = None) -> Report:
    """With `seat`, it is a report of the person who sits there."""
    found = snapshots.load(match)
    access.viewer_for(found, reporter.player, None)
    if seat is None:
        _count(reporter)
        return _add(opening.on_match(match), reporter, reason, match_id=match)
    if seat >= len(found.holders) or not (holder := found.holders[seat]):
        raise problems.invalid("seat", "No player sits there. Report the match instead.")
    accused = _accuse(reporter, holder, "seat")
    case = opening.open_or_join(PLAYER, {"player": accused}, name=found.names[seat])
    transcripts.keep_for_match(match)
    return _add(case, reporter, reason, match_id=match, seat=seat)


@transaction.atomic
def of_message(reporter: Visitor, reason: str, room: str, seq: int) -> Report:
    message = chat.messages(room, reporter).filter(seq=seq).first()
    if message is None or message.player_id is None:
        raise problems.not_found("message")
    accused = _accuse(reporter, message.player_id, "seq")
    subject = {"room": message.room_id, "seq": seq}
    case = opening.open_or_join(MESSAGE, subject, player=accused, name=message.name)
    transcripts.keep_around(message.room_id, seq)
    return _add(case, reporter, reason, room_code=codes.read_code(room))


def made_by(player: UUID) -> QuerySet[Report]:
    reports = Report.objects.filter(player_id=player, case__kind__in=REPORT_KINDS)
    reports = reports.select_related("case__player__user", "match")
    return reports.prefetch_related("case__rulings", "match__seats")


def one(report_id: UUID, player: UUID) -> Report:
    """Nobody else learns that it exists."""
    if found := made_by(player).filter(id=report_id).first():
        return found
    raise problems.not_found("report of yours")


class ShownReport(TypedDict):
    id: UUID
    kind: Annotated[str, OneOf(REPORT_KINDS)]
    name: Annotated[str | None, "Null for a match, or once they are erased."]
    player: Annotated[UUID | None, "Also null if you named them by their seat."]
    match: UUID | None
    seat: int | None
    room: str | None
    seq: int | None
    reason: str
    status: Annotated[str, OneOf(STATUSES), "As a dispute's."]
    match_voided: bool
    created_at: Time
    rulings: Annotated[list[disputes.ShownRuling], "Oldest first."]


def shown(report: Report) -> ShownReport:
    case, match = report.case, report.match
    return {
        "id": report.id,
        "kind": case.kind,
        "name": _name_as_seen(report),
        "player": None if match else case.player_id,  # a seat does not tell who holds it
        "match": report.match_id,
        "seat": report.seat,
        "room": report.room_code,
        "seq": case.seq,
        "reason": report.reason,
        "status": case.status,
        "match_voided": bool(match and match.voided),
        "created_at": clock.stamp(report.created_at),
        "rulings": [disputes.shown_ruling(ruling, match) for ruling in case.rulings.all()],
    }


def _name_as_seen(report: Report) -> str | None:
    """As it stands now, so that a name that was reset does not live on here."""
    if not (accused := report.case.player):
        return None
    seats = report.match.seats.all() if report.match else []
    return next((seat.name for seat in seats if seat.number == report.seat), accused.public_name)


def _accuse(reporter: Visitor, player: UUID, field: str) -> Player:
    if player == reporter.player:
        raise problems.invalid(field, "You cannot report yourself.")
    try:
        profiles.put_off_erasure(player)  # the case is about to copy their name
        accused = profiles.load(player)
    except problems.Problem:
        raise problems.not_found("player") from None
    _count(reporter)
    return accused


def _count(reporter: Visitor) -> None:
    limits.spend(limits.REPORTS, reporter.player)
    limits.spend(limits.ADDRESS_REPORTS, reporter.origin)


def _add(case: Case, reporter: Visitor, reason: str, **where: Any) -> Report:
    return case.reports.create(player_id=reporter.player, reason=reason, **where)
