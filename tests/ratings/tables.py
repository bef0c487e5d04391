"""Pools' matches, made without waiting in a pool."""

from dataclasses import replace

from finalcard.matches.creating import Sitter, create_match
from finalcard.ratings.models import Rating, Step
from finalcard.rooms.pools import POOLS
from tests.records.tables import id_of
from tests.support.client import ok
from tests.support.matches import work


def pool_match(*seats, seed=1, **options):
    """A seat is a player's client, or None for a bot."""
    pool = next(pool for pool in POOLS.values() if pool.seats == len(seats))
    pool = replace(pool, options={**pool.options, **options})
    setup = pool.setup([None if seat else "smart" for seat in seats], bot_delay_ms=0)
    sitters = [Sitter(id_of(seat), seat.player["name"]) if seat else Sitter() for seat in seats]
    return {"id": str(create_match(setup, sitters, seed=seed.to_bytes(32), pool=pool.id).id)}


def resign(match, *players):
    for player in players:
        ok(player.post(f"/matches/{match['id']}/resign"))


def beat(winner, *losers):
    """A settled match that `losers` have resigned."""
    resign(match := pool_match(winner, *losers), *losers)
    work(match)
    return match


def rating(player, pool="duel"):
    return player.read("/me")["ratings"].get(pool)


def entry(player, match):
    return player.read(f"/me/matches/{match['id']}")


def every_rating():
    return {model: list(model.objects.order_by("pk").values()) for model in (Step, Rating)}


def drop_every_rating():
    for model in (Step, Rating):
        model.objects.all().delete()
