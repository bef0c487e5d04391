"""Several moderators at one queue: its order, who has what open, and stale pages."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from desk.models import Act, Batch, Case
from finalcard.common import clock
from tests.desk.cases import (
    dispute_page,
    match_page,
    player_page,
    raise_dispute,
    report,
    staff_member,
)
from tests.desk.conftest import Desk
from tests.desk.test_cases import QUEUE, queued
from tests.records.tables import finish, table
from tests.support.rooms import open_room, say

STALE = "Nothing was done. Something has happened since you opened this page: "


@pytest.fixture
def colleague(db):
    return Desk(staff_member("colleague"))


def report_message(author, *reporters, text="A threat"):
    room = open_room(author, *reporters)
    said = {"room": room.removeprefix("/rooms/"), "seq": say(author, room, text)["seq"]}
    return [report(reporter, **said) for reporter in reporters].pop()


def test_the_urgent_come_first_and_what_concerns_one_player_is_together(api, ada, desk):
    raise_dispute(ada, ada.start(), 1)
    pest, bully = api.guest("Pest"), api.guest("Bully")
    for _ in range(3):
        report_message(pest, ada, text="Hm")
    report_message(bully, api.guest(), api.guest())
    report(ada, player=bully.player["id"])
    of_pest, dispute = ["Reported message by Pest"] * 3, "Ada disputes event 1"
    of_bully = ["Reported message by Bully", "Reported player: Bully"]

    assert queued(desk) == [*of_bully, *of_pest, dispute]
    assert queued(desk, "?order=oldest") == [dispute, *of_pest, *of_bully]
    assert queued(desk, "?kind=player") == of_bully[1:]
    assert queued(desk, f"?about={pest.player['id']}") == of_pest
    assert len(queued(desk, "?kind=%00&about=x&from=999999999999999&order=?")) == 0
    counts = re.findall(r">(\w+) \((\d+)\)<", text := desk.read(QUEUE))
    assert dict(counts) == {
        **{"All": "6", "Messages": "4", "Players": "1"},
        **{"Appeals": "0", "Disputes": "1", "Matches": "0"},
    }
    assert "3 cases on" in text and "2 reporters" in text


def test_the_queue_asks_the_database_no_more_often_as_it_grows(api, ada, desk):
    def queries():
        for _ in range(2):
            raise_dispute(ada, ada.start(), 1)
            report_message(api.guest(), ada)
            report(ada, player=api.guest().player["id"])
        with CaptureQueriesContext(connection) as sent:
            desk.read(QUEUE)
        return len(sent)

    assert queries() == queries()


def test_a_ruling_goes_on_to_the_next_case_that_nobody_has_open(api, ada, desk, colleague):
    first, taken, free = (
        dispute_page(report(ada, player=api.guest(name).player["id"])) for name in "ABC"
    )
    colleague.read(taken)
    assert "colleague has it open" in desk.read(QUEUE)
    assert "also open on the screen of colleague" in desk.read(taken)

    text = desk.rule(f"{first}?queue=order%3Durgent", "dismissed")

    assert "Reported player: C</h1>" in text and f'href="{first}"' in text
    assert "Queue</h1>" in desk.act(f"{free}?queue=order%3Durgent", "muted")
    with clock.stopped_at(clock.now() + timedelta(seconds=61)):
        assert "has it open" not in desk.read(QUEUE)
        assert colleague.post(f"{taken}reading/", {"seen": "0.1"}).json() == {"words": ""}
        assert "colleague has it open" in desk.read(QUEUE)
    desk.rule(taken, "upheld")
    assert "case upheld (judge)" in colleague.post(f"{taken}reading/", {"seen": "0.1"}).text


def refusal(text):
    """It must come before the page's own heading."""
    return re.search(rf'role="alert">{STALE}([^<]*)\. Read it.*<h1', text, re.DOTALL)[1]


def test_nobody_bans_from_a_case_that_has_just_been_dismissed(api, ada, desk, colleague):
    page = dispute_page(report_message(ada, api.guest()))
    seen = desk.seen(page)
    colleague.rule(page, "dismissed")

    text = desk.act(page, "banned", "What I typed is kept.", seen=seen)

    assert refusal(text) == "case dismissed (colleague)" and "What I typed is kept." in text
    assert ada.get("/me").status_code == 200
    assert "banned until" in desk.act(page, "banned")


def test_nobody_dismisses_a_report_that_came_after_the_page_loaded(api, ada, desk):
    page = dispute_page(report(api.guest(), player=ada.player["id"]))
    seen = desk.seen(page)
    report(api.guest(), "She threatened me.", player=ada.player["id"])

    text = desk.rule(page, "dismissed", seen=seen)

    assert refusal(text) == "1 new report" and "She threatened me." in text
    assert Case.objects.get().status == "open"


def test_a_void_makes_every_other_form_on_its_match_stale(api, ada, desk, colleague):
    finish(match := table(ada, api.guest()))
    mine, theirs = (dispute_page(raise_dispute(ada, match, seq)) for seq in (1, 2))
    forms = [
        (mine, "ruling", {"outcome": "dismissed"}),
        (match_page(match), "case", {}),
        (f"{player_page(ada)}void/", "batch", {"match": match["id"]}),
    ]
    seen = [
        desk.seen(page, **({"match": match["id"]} if "match" in more else {}))
        for page, _, more in forms
    ]
    colleague.rule(theirs, "voided")

    for (page, form, more), version in zip(forms, seen, strict=True):
        text = desk.send(page, form, reason="So.", seen=version, **more)
        assert refusal(text) == "voided (colleague)"
    assert Act.objects.count() == 1


def test_a_form_that_is_sent_twice_or_without_its_version_acts_once(api, ada, desk):
    finish(match := table(ada, api.guest()))
    page = f"{player_page(ada)}void/"
    seen = desk.seen(page, match=match["id"])

    for version in ("", "x.y", seen, seen):
        text = desk.send(page, "batch", reason="So.", seen=version, match=match["id"])

    assert refusal(text) == "began a batch to void 1 match (judge)"
    assert Batch.objects.count() == 1


def test_the_log_and_the_players_page_have_every_ruling(api, ada, desk):
    finish(match := table(ada, bo := api.guest("Bo")))
    desk.rule(dispute_page(report(bo, player=ada.player["id"])), "dismissed", "Only banter.")
    desk.rule(page := dispute_page(raise_dispute(bo, match, 1)), "upheld", "A fair point.")
    desk.rule(page, "voided", "It was fixed.")

    def reasons(path):
        return re.findall("Only banter|A fair point|It was fixed", desk.read(path))

    assert reasons("/admin/desk/act/") == ["It was fixed", "A fair point", "Only banter"]
    assert reasons(player_page(ada)) == ["It was fixed", "Only banter"]
    assert reasons(player_page(bo)) == ["It was fixed"]
