"""`table.png`, and the preview of a replay's link."""

import struct
from html.parser import HTMLParser
from uuid import uuid4

import pytest
from django.test import override_settings

from finalcard.common import limits
from finalcard.matches import playing
from replays.pictures import table
from tests.records.tables import finish, id_of
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, play_to_the_end, seat_together

OTHER_RIVAL = [*QUICK_HAND, *(f"ocean-{number}" for number in range(2, 9)), "gold-5"]


def get(client, match, headers=None, **query):
    return client.get(f"/matches/{match['id']}/table.png", params=query, headers=headers)


def picture(client, match, **query):
    response = get(client, match, **query)
    assert (response.status_code, response.headers["Content-Type"]) == (200, "image/png")
    return response.content


@pytest.fixture
def unrendered(monkeypatch):
    """A picture's bytes are then its drawing, which is thirty times quicker to make."""
    monkeypatch.setattr(table, "png", str.encode)


def test_the_same_position_and_names_give_the_same_png(api, ada, duel):
    twin = api.guest("Ada")
    again = twin.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"target_score": 0})
    first = picture(ada, duel)
    ok(twin.command(again, "play", card="gold-skip"))

    assert first[:8] == b"\x89PNG\r\n\x1a\n" and struct.unpack(">II", first[16:24]) == (1200, 630)
    assert picture(twin, again, at=duel["version"]) == first != picture(twin, again)


def test_a_hidden_hand_leaves_no_trace(api, ada, unrendered):
    bo = api.guest("Bo")
    one, other = (seat_together(ada, bo, deck=deck) for deck in (QUICK_DECK, OTHER_RIVAL))

    assert picture(ada, one) == picture(ada, other) != picture(api, one)
    assert picture(api, one) == picture(api, other) == picture(bo, one, seat="none")
    assert picture(bo, one) != picture(bo, other)
    problem(get(ada, one, seat=1), 403, "not_your_seat")
    problem(get(ada, one, seat="all"), 403, "forbidden")


def test_a_sealed_match_is_pictured_only_for_its_player(api, ada, unrendered):
    match = ok(ada.post("/daily/today/matches"), 201)

    assert picture(ada, match)
    problem(get(api, match, headers={"If-None-Match": "*"}), 403, "sealed")


def test_an_app_gets_each_players_own_picture(api, unrendered):
    app = AppApi.create()
    ada, bo = app.acting_for("ada"), app.acting_for("bo")
    match = app.seat("ada", "bo")

    assert len({picture(client, match) for client in (ada, bo, app)}) == 3
    assert picture(app, match) == picture(api, match)
    plain = get(app, match, headers={"Accept": "application/octet-stream"})
    assert plain.headers["Content-Type"] == "application/octet-stream"
    problem(get(app, match, seat=0), 403, "not_your_seat")


@pytest.mark.parametrize("query", [{"at": 0}, {"at": 99}, {"at": "x"}, {"seat": 2}, {"seat": "-1"}])
def test_a_bad_query_names_its_field(ada, duel, query):
    assert problem(get(ada, duel, **query), 400, "invalid")["errors"].keys() == query.keys()


@pytest.mark.parametrize("seats", range(2, 11))
def test_any_table_is_drawn_from_its_first_event_to_its_last(ada, seats, unrendered):
    options = {"target_score": 0, "teams": seats in (4, 6)}
    match = ada.start(ruleset="scuffed", seats=[HUMAN] + [BOT] * (seats - 1), options=options)
    last = finish(match).version

    moments = (1, 3, last - 1, last)
    assert len({picture(ada, match, at=at, seat="all") for at in moments}) == len(moments)


def test_a_kept_picture_is_good_until_a_void_or_an_erasure(api, ada, duel, unrendered):
    play_to_the_end(duel, ada)
    tags = []
    for change in (lambda: playing.void(id_of(duel)), lambda: ada.delete("/me"), lambda: None):
        fresh = get(api, duel, headers={"If-None-Match": ", ".join(tags)})
        tags.append(fresh.headers["ETag"])
        kept = get(api, duel, headers={"If-None-Match": f"W/{tags[-1]}"})
        assert (fresh.status_code, kept.status_code, kept.content) == (200, 304, b"")
        assert (
            fresh.headers["Cache-Control"] == kept.headers["Cache-Control"] == "private, no-cache"
        )
        change()


@override_settings(THROTTLE=True)
def test_only_pictures_that_are_made_count_towards_the_rate(ada, duel, monkeypatch, unrendered):
    monkeypatch.setattr(limits, "PICTURES", limits.PICTURES._replace(most=1))
    tag = get(ada, duel).headers["ETag"]

    assert get(ada, duel, headers={"If-None-Match": tag}).status_code == 304
    problem(get(ada, duel), 429, "throttled")


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.found = {}
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if given.get("property", "").startswith("og:"):
            self.found[given["property"].removeprefix("og:")] = given["content"]


def preview(client, match, query="", **request):
    page = client.get(f"{client.url or 'http://localhost'}/replays/{match['id']}{query}", **request)
    assert page.status_code == 200
    return Tags(page.text).found


def test_a_link_unfurls_with_its_table_players_and_result(api, unrendered):
    name = '"><script>{{x}}&amp;'
    ada = api.guest(name)
    seats = [HUMAN, BOT | {"name": "נועה"}]
    match = ada.start(seats=seats, deck=QUICK_DECK, options={"target_score": 0})
    play_to_the_end(match, ada)

    won = preview(api, match)
    assert won["title"] == f"{name} wins the match: 28 points in 1 round"
    assert won["description"].startswith(f"{name} (28 pts), \u2068נועה\u2069 (bot, 0 pts). ")
    assert api.get(won["image"]).content == picture(api, match)
    moment = preview(api, match, "?at=4&seat=1")["image"]
    assert api.get(moment).content == picture(api, match, at=4, seat=1)
    assert preview(api, match, "?at=999&seat=%22") == preview(api, match, "?at=²&seat=2") == won

    playing.void(id_of(match))
    voided = preview(api, match)
    assert voided["title"].startswith("Match voided") and "pts" not in voided["description"]
    ada.delete("/me")
    erased = preview(api, match)
    assert "<script" not in str(erased)
    assert len({each["image"] for each in (won, voided, erased)}) == 3


def test_a_running_or_sealed_match_unfurls_like_one_that_does_not_exist(api, ada, duel):
    sealed = ok(ada.post("/daily/today/matches"), 201)
    ok(ada.post(f"/matches/{sealed['id']}/resign"))

    def page(match):
        text = ada.get(f"http://localhost/replays/{match['id']}?at=3&seat=0").text
        return text.replace(match["id"], "ID")

    assert page(duel) == page(sealed) == page({"id": str(uuid4())})
    assert "image" not in preview(api, duel)


@override_settings(
    ALLOWED_HOSTS=["cards.example"], SECURE_PROXY_SSL_HEADER=("HTTP_X_FORWARDED_PROTO", "https")
)
def test_behind_a_proxy_the_addresses_are_the_public_ones(api, ada, duel):
    ok(ada.post(f"/matches/{duel['id']}/resign"))

    tags = preview(api, duel, headers={"Host": "cards.example", "X-Forwarded-Proto": "https"})

    assert tags["url"] == f"https://cards.example/replays/{duel['id']}"
    assert tags["image"].startswith(f"https://cards.example/api/v1/matches/{duel['id']}/table.png?")
