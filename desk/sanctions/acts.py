"""What staff do to a player. Each act has a reason, is logged, and takes effect as it is stored."""

from datetime import timedelta
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q

from desk import log, notices
from desk.cases import rulings
from desk.log import IMPOSES
from desk.models import BANNED, NAME_RESET, OPEN, UNBANNED, UNDONE_BY, UPHELD, Act, Case
from desk.sanctions import bans, names
from desk.shared.clearance import Staff
from desk.shared.freshness import Subject
from finalcard.accounts import moderation
from finalcard.common import clock, problems
from finalcard.players import holds, profiles
from finalcard.players.models import Player, Sanction

UNDOES = {undoing: kind for kind, undoing in UNDONE_BY.items()}


def act(
    player_id: UUID,
    staff: Staff,
    kind: str,
    reason: str,
    *,
    lasting: timedelta | None = None,
    shorten: bool = False,
    hide_username: bool = False,
    name_seen: str = "",
    case: Case | None = None,
    seen: str | None = None,
) -> Act:
    """An act upholds the open `case` that it comes from. An undoing upholds its appeals instead."""
    if conflict := staff.conflict_with(player_id):
        raise PermissionDenied(conflict)
    with transaction.atomic():
        (Subject.of(case) if case else Subject(player=player_id)).hold(seen)
        player, standing = profiles.load(player_id), log.standing_on(player_id)
        done = Act(kind=kind, player_id=player_id, case=case, reason=reason, **staff.signature)
        upheld = Case.objects.filter(id__in=[case.id] if case else [], status=OPEN)
        if kind in IMPOSES:
            done.until = clock.now() + lasting if lasting else None
            if kind in standing and not shorten:
                _require_no_shorter(done, standing[kind])
            _impose(player, done, is_in_force=kind in standing)
        elif kind == NAME_RESET:
            if name_seen not in ("", player.name):
                detail = "Nothing was done. Their name has changed since you opened this page."
                raise problems.conflict("stale", detail)
            names.reset(player, hide_username)
        elif UNDOES[kind] in standing:
            _undo(player, UNDOES[kind])
            appeals = Case.objects.filter(player=player, against__kind=UNDOES[kind])
            upheld = appeals.filter(Q(status=OPEN) | Q(id=done.case_id))
        else:
            raise problems.conflict("not_sanctioned", "There is nothing of that kind to undo.")
        done.save()
        notices.of_act(done)
        for each in upheld:
            rulings.rule(each.id, staff, UPHELD, reason)
    if kind == BANNED:
        moderation.unseat(player_id)
    return done


@transaction.atomic
def lift_after_erasure(player_id: UUID, staff: Staff, reason: str, seen: str | None = None) -> Act:
    """All that is left of their ban is the hold on their username."""
    is_held, _by_model = holds.in_force().filter(player_id=player_id).delete()
    if seen is not None:  # with no player to lock, the deletion has kept other staff waiting
        Subject(player=player_id).require(seen)
    if not is_held:
        raise problems.conflict("not_sanctioned", "There is nothing of that kind to undo.")
    done = Act.objects.create(kind=UNBANNED, player_id=player_id, reason=reason, **staff.signature)
    appeals = Case.objects.filter(against__player_id=player_id, against__kind=BANNED)
    for each in appeals.filter(status=OPEN):
        rulings.rule(each.id, staff, UPHELD, reason)
    return done


def _require_no_shorter(new: Act, old: Act) -> None:
    if new.until and (old.until is None or new.until < old.until):
        detail = (
            f"Nothing was done. They are {old.words}, and this would end it sooner."
            " If you mean that, tick “Shorten it”."
        )
        raise problems.conflict("shorter", detail)


def _impose(player: Player, act: Act, *, is_in_force: bool) -> None:
    terms = {"reason": act.reason, "until": act.until}
    Sanction.objects.update_or_create(player=player, kind=IMPOSES[act.kind], defaults=terms)
    if act.kind == BANNED:
        bans.take_rooms(player, is_banned=is_in_force)


def _undo(player: Player, kind: str) -> None:
    if kind == NAME_RESET:
        names.restore(player)
    else:
        Sanction.objects.filter(player=player, kind=IMPOSES[kind]).delete()
    if kind == BANNED:
        bans.give_back(player)
