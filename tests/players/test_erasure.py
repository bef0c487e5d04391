"""`DELETE /me` removes the person and leaves their matches whole."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from finalcard.accounts import erasure
from finalcard.common import db, limits
from finalcard.daily import days
from finalcard.players import profiles
from tests.records.tables import every_record, finish, id_of, sign_up, table
from tests.support.client import BOT, HUMAN, Api, eventually, ok, problem


@pytest.fixture
def ada(api):
    return sign_up(api, "Lovelace")


@pytest.fixture
def grace(api):
    return sign_up(api, "Grace")


def erase(player):
    assert player.delete("/me").status_code == 204


def tables_that_mention(*words):
    rows = {model.__name__: str(list(model.objects.values())) for model in apps.get_models()}
    return {name for name, text in rows.items() if any(word in text for word in words)}


def test_no_table_keeps_their_id_or_anything_they_typed(ada, grace, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    finish(shared := table(ada, grace))
    finish(ok(ada.post("/daily/today/matches", headers={"Idempotency-Key": "k"}), 201))
    named = ada.start(seats=[HUMAN, HUMAN | {"name": "Byron"}, BOT | {"name": "Babbage"}, BOT])
    room = ok(ada.post("/rooms"), 201)["code"]
    ada.post(f"/rooms/{room}/chat", json={"text": "Engine"}).raise_for_status()
    ok(ada.post(f"/matches/{shared['id']}/disputes", json={"seq": 2, "reason": "Engine"}), 201)
    traces = ("Lovelace", "Byron", "Babbage", "Engine", ada.player["id"])
    assert tables_that_mention(*traces) >= {"Seat", "Answer", "Standing", "RoomEvent", "Dispute"}

    erase(ada)

    assert tables_that_mention(*traces) == set()
    problem(ada.get("/me"), 401, "unauthenticated")
    names = [seat["name"] for seat in grace.view(named)["seats"]]
    assert names == ["Erased player", "Erased player", "Bot 3", "Nova"]
    assert grace.read("/daily/today")["players"] == 0


def test_their_matches_still_replay_and_verify_and_others_keep_their_records(api, ada, grace):
    finish(match := table(ada, grace))
    path = f"/matches/{match['id']}"
    before = api.get(f"{path}/export").content, grace.read("/me")

    erase(ada)

    assert (api.get(f"{path}/export").content, grace.read("/me")) == before
    assert ok(grace.post("/verify", content=before[0]))["valid"]
    assert api.read(f"{path}/replay", at=2)["seats"][0]["name"] == "Erased player"
    assert [line["player"]["name"] for line in api.read("/leaderboard")["results"]] == ["Grace"]
    erased = every_record()
    call_command("rebuild")
    assert every_record() == erased


def test_a_bot_plays_on_in_their_running_seat(ada, grace):
    match = table(ada, grace)

    erase(ada)

    assert [seat["away"] for seat in grace.view(match)["seats"]] == [True, False]
    finish(match)
    assert grace.read("/me")["record"]["played"] == 1


def test_a_seat_that_they_had_already_left_is_no_obstacle(api, ada):
    match = ada.start(seats=[HUMAN, HUMAN])
    ok(ada.post(f"/matches/{match['id']}/leave", json={"seat": 0}))

    erase(ada)

    assert [seat["away"] for seat in api.view(match)["seats"]] == [True, True]


@pytest.mark.parametrize(
    ("path", "body"),
    [("/rooms", {}), ("/matches", {}), ("/matches/{id}/disputes", {"seq": 1, "reason": "Byron"})],
)
def test_a_request_under_way_is_finished_and_then_erased(transactional_db, monkeypatch, path, body):
    byron = Api().guest("Byron")
    path, erasures = path.format(**byron.start()), []

    def erase_elsewhere():
        try:
            erase(Api(token=byron.token))
        finally:
            connection.close()

    def erase_meanwhile(rate, _who):
        if rate in (limits.NEW_ROOMS, limits.NEW_MATCHES, limits.DISPUTES):
            erasures.append(erasure := thread.submit(erase_elsewhere))
            eventually(
                lambda: erasure.done() or db.query("SELECT 1 FROM pg_locks WHERE NOT granted")
            )

    monkeypatch.setattr(limits, "spend", erase_meanwhile)
    with ThreadPoolExecutor(1) as thread:
        ok(byron.post(path, json=body), 201)

    assert [erasure.result() for erasure in erasures] == [None]
    assert tables_that_mention("Byron", byron.player["id"]) == set()


def test_a_request_that_an_erasure_overtakes_is_a_401(ada, monkeypatch):
    put_off_erasure = profiles.put_off_erasure

    def too_late(player):
        erasure.erase(player)
        put_off_erasure(player)

    monkeypatch.setattr(profiles, "put_off_erasure", too_late)

    problem(ada.post("/rooms"), 401, "unauthenticated")


def test_the_username_is_free_again(api, ada):
    erase(ada)

    assert id_of(sign_up(api, "Lovelace")) != id_of(ada)


@pytest.mark.parametrize("flag", ["is_staff", "is_superuser"])
def test_staff_cannot_erase_themselves(ada, flag):
    User.objects.update(**{flag: True})

    problem(ada.delete("/me"), 403, "forbidden")
    assert ada.read("/me")["username"] == "Lovelace"


def test_nor_can_former_staff_who_are_in_the_audit_trail(ada):
    LogEntry.objects.create(user=User.objects.get(), action_flag=ADDITION)

    problem(ada.delete("/me"), 403, "forbidden")
    assert LogEntry.objects.count() == 1
