"""`demo` fills an empty instance, and no other."""

import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from desk import demo
from desk.cheating import findings
from finalcard.common import clock
from finalcard.daily import days
from finalcard.daily.models import Day
from finalcard.matches.models import Match, Snapshot
from finalcard.players.models import Player
from tests.support.matches import work


def test_the_demo_has_standings_and_a_dispute_that_a_void_corrects(api, desk, monkeypatch):
    monkeypatch.setattr(days, "new_seed", lambda: bytes(32))
    out = StringIO()
    with clock.stopped_at(clock.now()):  # midnight must not come half-way
        api.read("/daily")  # which begins the day, and plays no match
        assert Day.objects.exists()
        call_command("demo", days=1, stdout=out)
        day = f"/daily/{days.today() - timedelta(days=1)}"
    standings = api.read(day)["results"]
    assert len(standings) == Match.objects.count() == 4
    assert all(player.demo and "demo bot" in player.name for player in Player.objects.all())
    assert not Snapshot.objects.filter(wake_at__isnull=False).exists()
    call_command("verify_all", stdout=StringIO())

    page = re.search(r"/admin/\S+", out.getvalue())[0]
    assert "demo bot's call arrived 212 ms after the catch." in desk.read(page)
    desk.rule(page, "voided")
    voided = str(Match.objects.get(voided=True).id)
    work(voided)
    left = [row["match"] for row in standings if row["match"] != voided]
    assert [row["match"] for row in api.read(day)["results"]] == left and len(left) == 3


def test_the_demo_refuses_an_instance_with_matches(ada):
    ada.start()
    with pytest.raises(CommandError, match="already has matches"):
        call_command("demo")
    assert not Player.objects.filter(demo=True).exists()


def test_the_demo_has_a_report_a_scout_and_a_farmer_to_try(api, desk, monkeypatch):
    monkeypatch.setattr(days, "new_seed", lambda: bytes(32))
    monkeypatch.setattr(demo, "LEVELS", demo.LEVELS[:1])
    call_command("demo", days=2, stdout=(out := StringIO()))

    report, scout, farmer = map(desk.read, re.findall(r"/admin/\S+", out.getvalue())[-3:])

    assert "Reported message by Rude demo bot" in report and "no call for that" in report
    assert "Scouting demo bot" in scout and "is-flagged" in scout
    assert "Farming demo bot" in farmer and "is-flagged" in farmer
    assert not Player.objects.filter(demo=False).exists()
    field = api.read(re.search(r"/#(\S+)/analysis", out.getvalue())[1])["results"]
    assert len(field) == 11 and len({line["score"] for line in field}) > 3


@pytest.mark.parametrize("seed", [1, 2])
def test_the_demo_flags_only_its_planted_cheats(desk, monkeypatch, seed):
    monkeypatch.setattr(days, "new_seed", lambda: bytes([seed]) * 32)
    monkeypatch.setattr(demo, "SCOUTED_DAYS_AGO", 1)  # so that one day has every kind of entrant
    monkeypatch.setattr(demo, "LEVELS", ("smart", "master"))
    call_command("demo", days=1, field=2, stdout=StringIO())

    lines = desk.get("/admin/cheating/standings/", {"day": days.today() - timedelta(days=1)})
    scouted = {line.player.name: found for _rank, line, found in lines.context["lines"]}
    assert [name for name, found in scouted.items() if found.flags] == ["Scouting demo bot"]
    assert scouted["Scouting demo bot"].flags[0].title == "Repeats an attempt from the same address"
    farmed = findings.of_players(Player.objects.all())
    assert [found.player.name for found in farmed if found.flags] == ["Farming demo bot"]
