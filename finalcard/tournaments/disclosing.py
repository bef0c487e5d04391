"""What is held about the tournaments that a person has organised or entered."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.tournaments.models import Entrant, Tournament


def disclose(player: UUID) -> Parts:
    return {
        "tournaments": rows(
            Tournament.objects.filter(organiser=player).order_by("created_at"),
            *("id", "name", "name_hidden", "origin", "listed", "status", "created_at"),
        ),
        "tournament_entries": rows(
            Entrant.objects.filter(player=player).order_by("id"),
            *("tournament", "program", "check_in", "entropy", "absences", "out", "out_at"),
            *("played", "wins", "forfeits"),
        ),
    }
