"""Finding matches, and paging the desk's lists."""

import html
import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.shared import paging, search
from finalcard.common import clock
from finalcard.players.models import Player
from finalcard.rooms.models import RoomMatch
from tests.desk.cases import raise_dispute
from tests.support.client import HUMAN

MATCHES, QUEUE = "/admin/desk/auditedmatch/", "/admin/desk/case/"


def listed(desk, path, query=""):
    """The ids on every page."""
    text = desk.get(path + query).content.decode()
    following = re.search(r'href="([^"]+)">Next page', text)
    ids = re.findall(rf'href="{path}([0-9a-f-]+)/["?]', text)
    return ids + (listed(desk, path, html.unescape(following[1])) if following else [])


def test_a_match_is_found_by_each_thing_that_a_player_can_tell_you(api, ada, desk):
    zoe, then = api.guest("Zoë Ng"), clock.now() - timedelta(days=3)
    with clock.stopped_at(then):
        match = zoe.start(seats=[HUMAN, HUMAN])
    ada.start()
    account = User.objects.create_user("zed99")
    Player.objects.filter(id=zoe.player["id"]).update(user=account, name="Renamed")
    RoomMatch.objects.create(code="BCDFG", match_id=match["id"])
    for query in (
        match["id"],
        f" {match['id'].upper()} ",
        f"http://localhost/replays/{match['id']}",
        raise_dispute(zoe, match, 1)["id"],
        zoe.player["id"],
        "ZOË  ng",
        "renamed",
        "Zed99",
        "bcdfg",
        then.date(),
        f"&day={then.date()}",
        f"renamed&day={then.date()}",
    ):
        assert listed(desk, MATCHES, f"?q={query}") == [match["id"]], query
    for query in ("Zo", "%", "Nova", f"Ada&day={then.date()}", "2026-13-45", "0001-01-01"):
        assert listed(desk, MATCHES, f"?q={query}") == [], query
    assert search.names_beginning("zo") == ["Zoë Ng"]
    assert "Write the day as" in desk.read(f"{MATCHES}?day=soon")
    assert "Null characters" in desk.read(f"{MATCHES}?q=%00")


def test_pages_miss_nothing_and_repeat_nothing(ada, desk, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    with clock.stopped_at(clock.now()):  # so that only the id can order them
        matches = [ada.start(seats=[HUMAN, HUMAN]) for _ in range(5)]
        disputes = {match["id"]: raise_dispute(ada, match, 1)["id"] for match in matches}
    newest_first = sorted((match["id"] for match in matches), reverse=True)
    for query in ("", "?q=ada", f"?q={ada.player['id']}", "?from=nonsense"):
        assert listed(desk, MATCHES, query) == newest_first
    assert listed(desk, QUEUE) == [disputes[match] for match in sorted(disputes)]


@pytest.mark.parametrize("query", ["", "Ada", "BCDFG", "2026-01-01", "0" * 32])
def test_every_search_has_an_index(ada, query):
    ada.start()
    with CaptureQueriesContext(connection) as sent:
        search.find(query)
        search.names_beginning(query)
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off")
        for statement in sent.captured_queries:
            cursor.execute(f"EXPLAIN {statement['sql']}")
            plan = "\n".join(line for (line,) in cursor.fetchall())
            assert "Seq Scan" not in plan and "Filter: (lower" not in plan, plan
            assert "COUNT(" not in statement["sql"]
