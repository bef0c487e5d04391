"""What the desk holds about a person. It never tells who reported them, nor what they said."""

from uuid import UUID

from desk import notices
from desk.models import (
    ACTS_ON_PLAYERS,
    REPORT_KINDS,
    Act,
    Case,
    FormerName,
    KeptLine,
    LostRooms,
    Report,
)
from finalcard.common.rows import Parts, rows


def disclose(player: UUID) -> Parts:
    return {
        "reports": rows(
            Report.objects.filter(player=player).order_by("created_at"),
            *("id", "reason", "match", "seat", "receipt", "created_at"),
            room="room_code",
            kind="case__kind",
            status="case__status",
        ),
        # With no time, match or message, from which the reporter could be guessed.
        "cases_about_you": rows(
            Case.objects.filter(player=player, kind__in=REPORT_KINDS).order_by("id"),
            *("kind", "name", "status"),
        ),
        "rulings": [notices.shown(notice) for notice in notices.sent_to(player).order_by("id")],
        # Those reasons that were meant for them are in `rulings`.
        "staff_acts": rows(
            Act.objects.filter(player_id=player, kind__in=ACTS_ON_PLAYERS).order_by("id"),
            *("kind", "created_at", "until"),
        ),
        "kept_chat": rows(
            KeptLine.objects.filter(player=player).order_by("at"), "at", "name", "text"
        ),
        "former_names": rows(
            FormerName.objects.filter(player=player).order_by("id"), "name", "typed"
        ),
        "rooms_lost_to_a_ban": [
            {"room": place["code"], "was_host": place["was_host"], "team": place["team"]}
            for lost in LostRooms.objects.filter(player=player)
            for place in lost.places
        ],
    }
