"""What staff do to a player. Each act has a reason, is logged, and takes effect as it is stored."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet

from desk import notices
from desk.cases import rulings
from desk.models import (
    BANNED,
    MUTED,
    OPEN,
    UNBANNED,
    UNMUTED,
    UPHELD,
    Act,
    Case,
    FormerName,
)
from desk.shared.clearance import Staff
from desk.shared.pages import LISTED_BESIDE
from finalcard.accounts import moderation
from finalcard.common import clock, problems
from finalcard.players import profiles, sanctions
from finalcard.players.models import BAN, MUTE, Player, Sanction

IMPOSES, LIFTS = {BANNED: BAN, MUTED: MUTE}, {UNBANNED: BAN, UNMUTED: MUTE}


def act(
    player_id: UUID,
    staff: Staff,
    kind: str,
    reason: str,
    *,
    lasting: timedelta | None = None,
    hide_username: bool = False,
    acts_seen: int = 0,
    case: Case | None = None,
) -> Act:
    """`acts_seen` is as a ruling's `rulings_seen`. Acting on an open `case` also upholds it."""
    if conflict := staff.conflict_with(player_id):
        raise PermissionDenied(conflict)
    with transaction.atomic():
        player = profiles.hold_still(player_id)
        if on(player_id).count() != acts_seen:
            detail = "Staff have acted on this player since you opened this page. Read that first."
            raise problems.conflict("acted_meanwhile", detail)
        done = Act(kind=kind, player_id=player_id, case=case, reason=reason, **staff.signature)
        if kind in IMPOSES:
            done.until = clock.now() + lasting if lasting else None
            terms = {"reason": reason, "until": done.until}
            Sanction.objects.update_or_create(player=player, kind=IMPOSES[kind], defaults=terms)
        elif kind in LIFTS:
            _lift(player, LIFTS[kind])
        else:
            _reset_name(player, hide_username)
        done.save()
        notices.of_act(done)
        if case and case.status == OPEN and kind not in LIFTS:
            rulings.rule(case.id, staff, UPHELD, reason)
    if kind == BANNED:
        moderation.unseat(player_id)
    return done


def on(player_id: UUID) -> QuerySet[Act]:
    return Act.objects.filter(player_id=player_id)


def latest_on(player_id: UUID) -> list[Act]:
    return list(on(player_id).select_related("match").order_by("-id")[:LISTED_BESIDE])


def _lift(player: Player, kind: str) -> None:
    lifted, _by_table = sanctions.in_force().filter(player=player, kind=kind).delete()
    if not lifted:
        raise problems.conflict("not_sanctioned", f"There is no {kind} to lift.")


def _reset_name(player: Player, hide_username: bool) -> None:
    FormerName.objects.get_or_create(player=player, name=player.name)
    hidden = hide_username or player.username_hidden
    moderation.rename_everywhere(player.id, f"Player {player.id.hex[:8]}", hide_username=hidden)
