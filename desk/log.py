"""Reading the log of acts: a player's part of it, and which acts still stand."""

from uuid import UUID

from django.db.models import Q, QuerySet

from desk.models import (
    BANNED,
    MUTED,
    NAME_RESET,
    NAME_RESTORED,
    REINSTATE,
    VOIDED,
    Act,
)
from finalcard.matches.models import Seat
from finalcard.players import sanctions
from finalcard.players.models import BAN, MUTE

NEWEST_FIRST = ("-created_at", "-id")
IMPOSES = {BANNED: BAN, MUTED: MUTE}


def everything() -> QuerySet[Act]:
    return Act.objects.select_related("match", "case", "batch").order_by(*NEWEST_FIRST)


def aimed_at(player_id: UUID) -> Q:
    """A batch counts once, and not for each of its matches."""
    return Q(player_id=player_id) & (Q(batch=None) | Q(match=None))


def of_player(player_id: UUID) -> QuerySet[Act]:
    """What was done to them, and to the result of any match of theirs."""
    theirs = Seat.objects.filter(player_id=player_id).values("match_id")
    on_matches = Act.objects.filter(kind__in=(VOIDED, REINSTATE), match__in=theirs)
    on_matches = on_matches.exclude(player_id=player_id, batch__isnull=False)
    ids = Act.objects.filter(aimed_at(player_id)).values("id").union(on_matches.values("id"))
    return everything().filter(id__in=ids)


def standing_on(player_id: UUID) -> dict[str, Act]:
    """By kind, the gravest first: the ban, the mute and the reset name that can yet be undone."""
    in_force = sanctions.in_force().filter(player_id=player_id).values_list("kind", flat=True)
    wanted = [(kind,) for kind, sanction in IMPOSES.items() if sanction in in_force]
    acts = Act.objects.filter(player_id=player_id).order_by("id")
    latest = (
        acts.filter(kind__in=kinds).last() for kinds in (*wanted, (NAME_RESET, NAME_RESTORED))
    )
    return {act.kind: act for act in latest if act and act.kind != NAME_RESTORED}


def standing_void(match_id: UUID) -> Act | None:
    voids = Act.objects.filter(match_id=match_id, kind=VOIDED, match__voided=True)
    return voids.order_by("id").last()


def stands(act: Act) -> bool:
    if act.kind == VOIDED and act.match_id:
        return act == standing_void(act.match_id)
    return act.player_id is not None and act in standing_on(act.player_id).values()
