"""Who may use the desk, and the gate in front of a match's secrets."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client

from desk.models import Look, Ruling
from finalcard.common import clock, limits
from finalcard.engine.cards import spoken
from finalcard.matches import playing
from finalcard.matches.models import Match
from finalcard.players.models import Player
from tests.desk import cases
from tests.desk.cases import dispute_page, match_page, raise_dispute
from tests.desk.conftest import Desk
from tests.support.client import ok

LISTS = ["/admin/desk/case/", "/admin/desk/auditedmatch/", "/admin/desk/look/"]
HIDDEN = ["gold-9", "crimson-7"]


def leaks(text):
    return [card for card in HIDDEN if card in text or spoken(card) in text]


def seat_in(desk, player):
    Player.objects.filter(id=player.player["id"]).update(user=desk.user)


def test_the_desk_needs_its_permission(ada, desk):
    match = ada.start()
    other_staff = Desk(User.objects.create_user("clerk", is_staff=True))
    for path in (*LISTS, match_page(match), dispute_page(raise_dispute(ada, match, 1))):
        desk.read(path)
        other_staff.read(path, 403)
        other_staff.read(path, 403, look=1)
        assert Client().get(path).url.startswith("/admin/login/")
    assert all(path in desk.read("/admin/") for path in LISTS)
    assert "/admin/desk/" not in other_staff.read("/admin/")


def test_secrets_of_a_running_match_show_only_with_a_logged_look(ada, desk):
    match = cases.two_cards_left(ada)
    assert ada.command(match, "play", seat=0, card="gold-9").status_code == 409
    last = ada.view(match)["version"]
    pages = [dispute_page(raise_dispute(ada, match, last)), match_page(match)]
    for path in (*LISTS, *pages, f"{pages[0]}?at=2", f"{pages[0]}?look=1"):
        assert not leaks(desk.read(path))
    assert "Ada tried “Play a card”." in desk.read(pages[0])
    assert not Look.objects.exists()

    for path in pages:
        text = desk.read(path, look=1)
        assert leaks(text) == HIDDEN
        assert "Ada tried “Play Gold 9”." in text
        assert "<dd>Play Ocean 1; Draw a card</dd>" in text
        assert bytes(Match.objects.get().seed).hex() not in text
    assert list(Look.objects.values_list("staff_name", "seq")) == [("judge", last)] * 2
    assert desk.read("/admin/desk/look/").count("<strong>judge</strong>") == 2


def test_an_open_match_has_no_secrets(ada, desk):
    match = cases.two_cards_left(ada)
    playing.void(match["id"])
    assert leaks(desk.read(match_page(match))) == HIDDEN
    desk.read(match_page(match), look=1)
    assert not Look.objects.exists()


def test_staff_neither_look_at_nor_rule_on_their_own_match(ada, desk):
    match = cases.two_cards_left(ada)
    page = dispute_page(raise_dispute(ada, match, 2, "I hold the gold-9"))
    seat_in(desk, ada)
    for path in (page, match_page(match), LISTS[0]):
        text = desk.read(path)
        assert "You play in this match." in text and not leaks(text)
    for path in (page, match_page(match)):
        desk.read(path, 403, look=1)
    desk.rule(page, "voided", status=403)
    playing.void(match["id"])
    assert leaks(desk.read(page)) == HIDDEN
    desk.rule(page, "upheld", status=403)
    assert not Look.objects.exists() and not Ruling.objects.exists()


def test_todays_deal_is_kept_from_staff_who_could_still_play_it(api, ada, desk):
    def attempt(player):
        return ok(player.post("/daily/today/matches", json={}), 201)

    noon = clock.now().replace(hour=12)
    with clock.stopped_at(noon):
        match = attempt(ada)
        playing.void(match["id"])  # ended, but sealed
        page = dispute_page(raise_dispute(ada, match, 2))
        assert match["top"] not in desk.read(page)
        assert match["top"] in desk.read(page, look=1)

        judge = api.guest("Judge")
        seat_in(desk, judge)
        assert "you could still play its deal" in desk.read(page)
        desk.read(page, 403, look=1)
        own = attempt(judge)
        desk.read(page, 403, look=1)
        playing.void(own["id"])
        assert match["top"] in desk.read(page, look=1)
    with clock.stopped_at(noon + timedelta(hours=12)):
        assert match["top"] in desk.read(page)
    assert Look.objects.count() == 2


def test_what_players_type_stays_text(api, desk):
    markup = "</script><img src=x>"
    player = api.guest(markup)
    match = cases.two_cards_left(player)
    cases.go_down_to_one(player, match)
    page = dispute_page(raise_dispute(player, match, cases.catch(player, match), markup))
    desk.rule(page, "upheld", markup)
    playing.void(match["id"])
    for path in (page, match_page(match), f"{LISTS[0]}?status=upheld", f"{LISTS[1]}?q=<"):
        text = desk.get(path).content.decode()
        assert "&lt;img src=x&gt;" in text and "<img" not in text


@pytest.mark.parametrize("right_at_last", [False, True])
def test_signing_in_is_throttled(db, settings, right_at_last):
    settings.THROTTLE = True
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    name = cases.staff_member(f"guessed{right_at_last}", "right").username

    def sign_in(password):
        return Client().post("/admin/login/", {"username": name, "password": password})

    for _ in range(limits.WRONG_PASSWORDS.most - right_at_last):
        assert b"correct username and password" in sign_in("wrong").content
    last = sign_in("right")
    assert (last.status_code == 302) is right_at_last
    assert bool(re.search(rb"Try again in \d+ seconds", last.content)) is not right_at_last
