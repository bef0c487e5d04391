"""Taking a person, or the names that they typed, out of tournaments."""

from uuid import UUID

from django.db.models import Q

from finalcard.tournaments import entries, organising
from finalcard.tournaments.models import ERASED, OPEN, UNNAMED, Entrant, Tournament


def forget(player: UUID) -> None:
    """One that they organise runs to its end without them, if it has started."""
    entered = Entrant.objects.filter(player=player).values("tournament")
    theirs = Tournament.objects.filter(Q(organiser=player) | Q(id__in=entered))
    for tournament in theirs.select_for_update(no_key=True).order_by("id"):
        for entrant in tournament.entrants.filter(player=player):
            entries.drop(tournament, entrant, ERASED)
        if tournament.organiser_id == player:
            tournament.name, tournament.origin = UNNAMED, ""
            tournament.save(update_fields=["name", "origin"])
            if tournament.status == OPEN:
                organising.call_off(tournament)


def hide_names(organiser: UUID, *, hidden: bool) -> None:
    """For staff. It also takes those tournaments off the public list."""
    Tournament.objects.filter(organiser=organiser).update(name_hidden=hidden)
