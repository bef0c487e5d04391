"""Players who have said that a program plays for them are ranked apart from people."""

from typing import TypeVar

from django.db.models import Exists, Model, OuterRef, QuerySet

from finalcard.players.models import Player

M = TypeVar("M", bound=Model)


def league(entries: QuerySet[M], of_programs: bool) -> QuerySet[M]:
    """The programs' lines in a ranking, or else the people's. A line moves with its player."""
    is_program = Exists(Player.objects.filter(program=True, id=OuterRef("player_id")))
    return entries.filter(is_program if of_programs else ~is_program)
