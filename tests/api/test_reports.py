"""Reporting over the API, what is kept of it, and hearing back."""

import uuid

import pytest

from desk.cases import rulings, transcripts
from desk.models import Case, KeptLine, Report
from desk.shared.clearance import Staff
from finalcard.common import limits
from tests.desk.cases import raise_dispute, report, staff_member
from tests.support.client import ok, problem
from tests.support.matches import seat_together
from tests.support.rooms import open_room, say, start


@pytest.fixture
def bob(api):
    return api.guest("Bob")


def refused(reporter, status, code, **body):
    return problem(reporter.post("/reports", json={"reason": "Rude.", **body}), status, code)


def rule(matter, outcome, reason="So.", **rest):
    return rulings.rule(matter, Staff(staff_member(uuid.uuid4().hex)), outcome, reason, **rest)


def test_reports_of_one_thing_share_a_case_until_it_is_ruled_on(api, ada, bob):
    cy, match = api.guest("Cy"), seat_together(ada, bob)
    by_id = report(ada, player=bob.player["id"])
    by_seat = report(cy, match=match["id"], seat=1)
    assert (by_id["kind"], by_id["name"], by_id["player"]) == ("player", "Bob", bob.player["id"])
    assert (by_seat["name"], by_seat["player"], by_seat["seat"]) == ("Bob", None, 1)
    assert ada.read("/me/reports")["results"] == [by_id]
    problem(bob.get(f"/reports/{by_id['id']}"), 404, "not_found")

    rule(Case.objects.get().id, "dismissed", "Only banter.")

    ruled = cy.read(f"/reports/{by_seat['id']}")
    assert (ruled["status"], ruled["rulings"][0]["reason"]) == ("dismissed", "Only banter.")
    assert report(ada, player=bob.player["id"])["status"] == "open"
    assert Case.objects.count() == 2
    assert bob.read("/me/rulings")["results"] == []


def test_only_what_the_caller_can_see_can_be_reported(api, ada, bob):
    room, daily = open_room(ada), ok(ada.post("/daily/today/matches"), 201)
    said = {"room": room.removeprefix("/rooms/"), "seq": say(ada, room, "Hello")["seq"]}
    refused(api, 401, "unauthenticated", match=daily["id"])
    refused(bob, 403, "sealed", match=daily["id"])
    refused(bob, 403, "forbidden", **said)
    for missing in ({"player": str(uuid.uuid4())}, {"match": str(uuid.uuid4())}, said | {"seq": 1}):
        refused(ada, 404, "not_found", **missing)
    for bad in (
        *({}, said, {"seq": 1}, {"player": 7}, {"player": ada.player["id"]}),
        *({"match": daily["id"], "seat": seat} for seat in (0, 1, 99)),
        {"player": bob.player["id"], "match": daily["id"]},
        {"player": bob.player["id"], "reason": " "},
    ):
        refused(ada, 400, "invalid", **bad)
    assert not Case.objects.exists()


def test_each_reporter_has_a_limit(ada, bob, settings):
    settings.THROTTLE = True
    for _ in range(limits.REPORTS.most):
        report(ada, player=bob.player["id"])
    refused(ada, 429, "throttled", player=bob.player["id"])
    report(bob, player=ada.player["id"])


def test_a_message_outlives_its_room_with_the_lines_around_it_but_not_its_author(
    ada, bob, monkeypatch
):
    monkeypatch.setattr(transcripts, "LINES_AROUND", 1)
    room = open_room(ada, bob)
    say(ada, room, "Far before")
    say(ada, room, "Before")
    seq = say(bob, room, "Insult")["seq"]
    made = report(ada, room=room.removeprefix("/rooms/").lower(), seq=seq)
    say(ada, room, "After")
    say(ada, room, "Far after")
    for member in (ada, bob):
        ok(member.post(f"{room}/leave"))

    def kept():
        return list(KeptLine.objects.order_by("seq").values_list("name", "text"))

    assert kept() == [("Ada", "Before"), ("Bob", "Insult"), ("Ada", "After")]
    bob.delete("/me")
    assert kept() == [("Ada", "Before"), ("", ""), ("Ada", "After")]
    assert (ada.read(f"/reports/{made['id']}")["name"], Case.objects.get().name) == (None, "")
    ada.delete("/me")
    assert (set(kept()), Report.objects.get().reason) == ({("", "")}, "")


def test_a_ruling_is_new_until_it_is_read_and_a_void_reaches_every_player(api, ada, bob):
    watcher, match = api.guest("Cy"), start(ada, open_room(ada, bob))
    made, dispute = report(watcher, match=match["id"]), raise_dispute(ada, match, 1)

    def heard(player, **query):
        told = player.read("/me/rulings", **query)["results"]
        return [(one["about"], one["outcome"], one["reason"]) for one in told]

    rule(uuid.UUID(dispute["id"]), "dismissed", "Bob holds a 7.", confidential=True)
    assert (heard(ada), heard(bob)) == ([("dispute", "dismissed", None)], [])
    [first] = ada.read("/me/rulings")["results"]
    rule(Case.objects.get(kind="match").id, "voided", "Fixed.")
    assert ada.post("/me/rulings/read", json={"through": first["id"]}).status_code == 204

    assert heard(ada, new=True) == heard(bob) == [("match", "voided", "Fixed.")]
    assert heard(ada)[1] == ("dispute", "dismissed", "Bob holds a 7.")
    [told] = watcher.read("/me/rulings")["results"]
    assert (told["report"], told["match"], told["new"]) == (made["id"], match["id"], True)


def test_a_void_followed_by_a_dismissal_still_reads_voided(ada):
    match = ada.start()
    dispute, made = raise_dispute(ada, match, 1), report(ada, match=match["id"])
    rule(uuid.UUID(dispute["id"]), "voided")
    rule(uuid.UUID(dispute["id"]), "dismissed")

    assert ada.read(f"/disputes/{dispute['id']}")["status"] == "voided"
    assert ada.read(f"/reports/{made['id']}")["match_voided"]
    assert {told["outcome"] for told in ada.read("/me/rulings")["results"]} == {"voided"}
