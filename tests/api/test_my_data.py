"""`GET /me/data` has all that is held about the caller, and nothing that is not theirs to read."""

import json

from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from finalcard import hooks
from finalcard.daily import days
from finalcard.matches.models import Match
from finalcard.players.models import Player
from tests.desk.cases import raise_dispute, report
from tests.records.tables import finish, sign_up, table
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, Api, ok, problem

OF_STAFF = "It is about their work as staff, which the admin site shows."
LEFT_OUT = {
    "admin.LogEntry": OF_STAFF,
    "auth.User_groups": OF_STAFF,
    "auth.User_user_permissions": OF_STAFF,
    "desk.Look": OF_STAFF,
    "desk.Reader": OF_STAFF,
    "desk.Batch": "It is a job of staff's. Each void that it made is in `rulings`.",
    "otp_static.StaticDevice": "A secret of staff's second factor.",
    "otp_totp.TOTPDevice": "A secret of staff's second factor.",
    "players.Username": "It is worked out from the username.",
    "players.HeldUsername": "It is made only as its player is erased.",
    "jobs.Job": "It only names who waits for a review, until that is made.",
    "records.Record": "It is in `player`, which the endpoint adds itself.",
}


def refers_to_a_person(field):
    if field.related_model:
        return issubclass(field.related_model, Player | User)
    return field.name.endswith(("player", "player_id")) or field.name == "asker"


def test_every_table_that_refers_to_a_person_is_read_or_deliberately_left_out(ada):
    """If this fails, add the new table to its feature's `disclosing.py`, or give a reason above."""
    with CaptureQueriesContext(connection) as queries:
        hooks.run(hooks.DISCLOSING, ada.player["id"])
    read = " ".join(query["sql"] for query in queries)

    unread = {
        model._meta.label
        for model in apps.get_models(include_auto_created=True)
        if not model._meta.proxy
        and any(map(refers_to_a_person, model._meta.concrete_fields))
        and f'"{model._meta.db_table}"' not in read
    }

    assert unread == LEFT_OUT.keys()


def test_it_has_their_own_words_and_nobody_elses(api, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    ada, grace = sign_up(api, "Lovelace"), sign_up(api, "Hopper")
    finish(shared := table(ada, grace))
    finish(daily := ok(ada.post("/daily/today/matches"), 201))
    ada.start(seats=[HUMAN, HUMAN | {"name": "Byron"}, BOT | {"name": "Babbage"}])
    room = ok(ada.post("/rooms"), 201)["code"]
    ok(grace.post(f"/rooms/{room}/join"))
    for one, other, word in ((ada, grace, "Engine"), (grace, ada, "Compiler")):
        said = ok(one.post(f"/rooms/{room}/chat", json={"text": f"{word} chat"}), 201)
        raise_dispute(one, shared, 2, f"{word} dispute")
        report(one, f"{word} report", player=other.player["id"])
    report(ada, "Rude", room=room, seq=said["seq"])

    data = ada.read("/me/data")

    text = json.dumps(data)
    assert data["player"] == ada.read("/me")
    assert {result["match"] for result in data["results"]} == {shared["id"], daily["id"]}
    assert [line["text"] for line in data["kept_chat"]] == ["Engine chat"]
    assert data["cases_about_you"] == [{"kind": "player", "name": "Lovelace", "status": "open"}]
    assert len(data["daily_addresses"]) == len(data["daily_standings"]) == 1
    own = ("Byron", "Babbage", "Engine dispute", "Engine report")
    assert [words for words in own if words not in text] == []
    theirs = ("Compiler", "Hopper", grace.player["id"])
    secret = (ada.token, ada.recovery_code, User.objects.get(username="Lovelace").password)
    assert [words for words in (*theirs, *secret) if words in text] == []
    assert shared["id"] in ada.get(data["exports"]).text


def test_it_tells_no_secret_of_a_running_or_sealed_match(ada, duel):
    daily = ok(ada.post("/daily/today/matches"), 201)
    for match in (duel, daily):
        ok(ada.command(match, "play", card="violet-9", turn_id=10**6), 409)
    ok(ada.post(f"/matches/{daily['id']}/resign"))
    ok(ada.post("/commitments"), 201)

    text = ada.get("/me/data").raise_for_status().text

    seeds = [bytes(match.seed).hex() for match in Match.objects.all()]
    assert [secret for secret in ("violet-", "gold-", "ocean-", *seeds) if secret in text] == []
    ok(ada.post(f"/matches/{duel['id']}/resign"))
    [refused] = ada.read("/me/data")["refused_commands"]
    assert (refused["match"], refused["command"]["card"]) == (duel["id"], "violet-9")


def test_an_app_fetches_it_for_its_player_but_a_scoped_token_cannot(ada):
    app = AppApi.create("Host")
    grace, _alan = app.acting_for("grace"), app.acting_for("alan")
    app.seat("grace", "alan", metadata={"note": "For the app alone"})
    scoped = ok(ada.post("/me/tokens", json={"name": "Bot", "scope": "play"}), 201)["token"]

    data = grace.read("/me/data")

    assert (data["apps"], len(data["seats"])) == ([{"ref": "grace", "app": "Host"}], 1)
    assert "alone" not in json.dumps(data)
    for caller in (app, Api(token=scoped)):
        problem(caller.get("/me/data"), 403, "forbidden")
