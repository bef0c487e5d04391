"""What releases 1.0.0 and 1.1.0 packed is carried over by a migration, with no log read."""

from dataclasses import replace
from importlib import import_module
from itertools import islice
from uuid import uuid4

import orjson
from django.db import connection

from finalcard.matches import packing
from finalcard.matches.models import Keyframe
from finalcard.matches.position import Position
from tests.engine.random_play import long_runs

REPACK = import_module("finalcard.matches.migrations.0008_keyframes_and_one_packing").REPACK


def as_released(position):
    _shape, setup, changing = packing.pack(position).split(b"\n")
    cards, plain, times = orjson.loads(changing)
    resigned = plain.pop(4)
    prefix = b"resigned %s\n" % orjson.dumps(resigned) if resigned else b""
    return prefix + b"\n".join((b"9eefd0a0", setup, orjson.dumps((cards, plain, times))))


def repacked(packed):
    match = uuid4()
    Keyframe.objects.bulk_create(
        Keyframe(match_id=match, version=n, position=each) for n, each in enumerate(packed)
    )
    connection.cursor().execute(REPACK.format(table="matches_keyframe"))
    return [bytes(row.position) for row in Keyframe.objects.order_by("version")]


def test_each_position_gets_todays_bytes(db):
    positions = [
        Position(replace(opening.state, away=resigned, resigned=resigned))
        for opening, _steps in islice(long_runs(), 10)
        for resigned in ((), (0,), (1, 0))
    ]

    assert repacked(map(as_released, positions)) == list(map(packing.pack, positions))


def test_damaged_bytes_do_not_stop_the_upgrade_or_become_readable(db):
    for packed in repacked([b"", b"\xff\x00\\junk", b"9eefd0a0\n{}\n[["]):
        assert packing.unpack(packed, bytes(32)) is None
