"""A void, a batch of them, a ban and a reset name can each be undone."""

from datetime import timedelta
from random import Random

import pytest
from django.core.management import call_command
from django.db import connection

from desk.cases import opening, rulings
from desk.cheating import planting
from desk.models import Act, Batch, Case
from desk.sanctions import acts
from desk.shared.clearance import Staff
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily import days
from finalcard.jobs.models import Job
from finalcard.ledger import auditing, entering
from finalcard.matches.models import PACKED, Match
from tests.desk.cases import dispute_page, player_page, raise_dispute, report
from tests.records.tables import every_record, finish, id_of, sign_up, table
from tests.support.client import BOT, HUMAN, ok
from tests.support.jobs import run_jobs
from tests.support.matches import work
from tests.support.rooms import names, open_room, say, start


@pytest.fixture
def bo(api):
    return api.guest("Bo")


@pytest.fixture
def short_days(monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)


def rule(desk, match_id, outcome):
    case = opening.on_match(match_id)
    rulings.rule(case.id, Staff(desk.user), outcome, "So.")


def leaves(player, match):
    entering.catch_up()
    found = player.read(f"/matches/{match['id']}/ledger")["leaves"]
    return [leaf["leaf"].split()[0] for leaf in found]


def test_a_void_and_its_reinstatement_leave_every_public_answer_as_it_was(api, desk, short_days):
    ada, day = sign_up(api.guest("Ada"), "ada"), days.today() - timedelta(days=1)
    finish(duel := table(ada, api.guest("Bo")))
    with clock.stopped_at(clock.now() - timedelta(days=1)):
        finish(daily := ok(ada.post("/daily/today/matches"), 201))
    paths = ["/me", "/me/challenges", "/me/matches", "/leaderboard", "/leaderboard?period=week"]
    paths += ["/daily", f"/daily/{day}", f"/daily/{day}/share", f"/daily/{day}/analysis"]
    for match in (duel, daily):
        parts = ("", "/events", "/export", "/verification", "/table.png")
        paths += [f"/matches/{match['id']}{part}" for part in parts]

    def answers():
        ada.get(f"/daily/{day}/analysis")
        run_jobs()
        found = {path: (ada.get(path).status_code, ada.get(path).content) for path in paths}
        return found | {"page": (200, desk.get(f"/replays/{duel['id']}").content)}

    with clock.stopped_at(clock.now()):
        before = answers()
        assert {path for path, (status, _body) in before.items() if status != 200} == set()
        pages = [dispute_page(raise_dispute(ada, match, 2)) for match in (duel, daily)]
        for page in pages:
            desk.rule(page, "voided")
        assert Match.objects.get(id=daily["id"]).packing == PACKED  # by the jobs that have run
        during = answers()
        for page in pages:
            assert "recorded: reinstated" in desk.rule(page, "reinstate", "A mistake.")
        after = answers()

    assert [path for path in before if before[path] != after[path]] == []
    unchanged = {path.rsplit("/")[-1] for path in before if before[path] == during[path]}
    assert unchanged == {"events", "export"}
    assert leaves(ada, duel) == ["match", "void", "reinstate"]
    told = ada.read("/me/rulings")["results"][0]
    assert (told["outcome"], told["reason"], told["can_appeal"]) == (
        "reinstate",
        "A mistake.",
        False,
    )


def test_the_ledger_has_every_void_and_reinstatement_and_the_audit_counts_them(ada, bo, desk):
    finish(match := table(ada, bo))
    for outcome in ("voided", "reinstate", "voided"):
        rule(desk, id_of(match), outcome)
    assert leaves(ada, match) == ["match", "void", "reinstate", "void"]
    rule(desk, id_of(match), "reinstate")
    assert leaves(ada, match)[4:] == ["reinstate"] and list(auditing.faults()) == []

    Match.objects.update(reinstatements=1, voided=True)

    assert ["that it was reinstated" in fault for _match, fault in auditing.faults()] == [True]


@pytest.mark.parametrize("seed", range(2))
def test_the_records_always_equal_a_rebuild(api, desk, short_days, seed):
    chance, staff = Random(seed), Staff(desk.user)
    people = [sign_up(api.guest(name), name) for name in ("ada", "bea")] + [api.guest("Cy")]
    matches = []
    for number in range(7):
        with clock.stopped_at(clock.now() - timedelta(days=chance.choice((0, 0, 1, 8)))):
            one, other = chance.sample(people, 2)
            if number < 2:
                match = one.post("/daily/today/matches").json()
            else:
                match = table(one, chance.choice((other, None)), seed=seed * 10 + number)
            if number < 6:  # the last is left running
                finish(match)
        matches.append(id_of(match))
    done = set()
    for step in range(16):
        person = chance.choice(people)
        kind = chance.choice(["voided", "reinstate"] * 3 + ["banned", "unbanned"])
        try:
            if step == 10:
                people.remove(person)
                assert person.delete("/me").status_code == 204
            elif kind in ("voided", "reinstate"):
                some = Match.objects.filter(voided=kind == "reinstate").values_list("id", flat=True)
                rule(desk, chance.choice([id for id in matches if id in some] or matches), kind)
            else:
                acts.act(id_of(person), staff, kind, "So.")
            done.add(kind)
        except Problem as refusal:
            assert refusal.status == 409
        for match_id in matches:
            work(match_id)
        kept = every_record()
        call_command("rebuild")
        assert kept == every_record(), (step, kind)
    entering.catch_up()
    assert {"voided", "reinstate"} <= done and list(auditing.faults()) == []


def test_a_void_reads_no_more_for_a_player_with_a_long_history(api, desk):
    def rows_read(matches):
        farm = planting.farmed_account(f"Farmer {matches}", matches=matches)
        returned = []

        def count(execute, sql, *rest):
            done = execute(sql, *rest)
            returned.append(max(rest[-1]["cursor"].rowcount, 0) * ("records_" in sql))
            return done

        with connection.execute_wrapper(count):
            rule(desk, farm.matches[0], "voided")
        return sum(returned)

    assert rows_read(9) <= rows_read(3) + 2


def test_a_batch_is_undone_as_a_batch(ada, bo, desk):
    ended = [table(ada, bo, seed=seed) for seed in range(3)]
    for match in ended:
        finish(match)
    before, playing = every_record()["Tally"], table(ada, bo)
    made = report(bo, match=ended[0]["id"])
    page, ids = f"{player_page(ada)}void/", [match["id"] for match in (*ended, playing)]
    asked = desk.read(page, match=ids)
    assert asked.index("cannot be undone for the 1 match") < asked.index("Nothing has been voided")
    assert "1 open case, which will stay in the queue" in asked

    batch = desk.batch(page, match=ids)

    assert "Voided 4 matches." in desk.read(batch) and every_record()["Tally"] == []
    assert bo.read(f"/reports/{made['id']}")["status"] == "open"
    for outcome in ("reinstate", "voided"):  # so that it is no longer the batch's void
        rule(desk, id_of(ended[2]), outcome)
    text = desk.read(batch)
    assert "Reinstate 2 matches" in text and "by another ruling" in text and "no result to" in text

    assert "Reinstated 2 matches." in desk.read(desk.batch(batch, "A mistake."))

    rule(desk, id_of(ended[2]), "reinstate")
    assert every_record()["Tally"] == before
    assert list(Match.objects.filter(voided=True).values_list("id", flat=True)) == [id_of(playing)]
    assert "Undo this batch" not in desk.read(batch)
    told = [one["outcome"] for one in bo.read("/me/rulings")["results"] if one["match"] == ids[1]]
    assert told == ["reinstate", "voided"]


def test_a_batch_goes_on_from_where_its_worker_died(desk, monkeypatch):
    farm = planting.farmed_account(matches=4)
    page = f"/admin/desk/auditedplayer/{farm.cheat.id}/void/"
    desk.send(page, "batch", match=farm.matches, reason="Farmed.")
    batch, true_rule = Batch.objects.get(), rulings.rule

    def dying(*args, **kwargs):
        true_rule(*args, **kwargs)
        if Match.objects.filter(voided=True).count() == 2:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(rulings, "rule", dying)
        run_jobs()
    assert "1 of 4 done" in desk.read(batch.get_absolute_url())
    rule(desk, batch.matches[3], "upheld")

    Job.objects.update(leased_until=clock.now() - timedelta(hours=1))
    run_jobs()

    text = desk.read(batch.get_absolute_url())
    assert "Voided 3 matches. Left 1 as it was." in text and "after the batch was begun" in text
    assert (
        Act.objects.filter(kind="voided").count() == Match.objects.filter(voided=True).count() == 3
    )


def test_a_batch_stops_when_its_moderator_leaves_the_desk(ada, bo, desk):
    finish(match := table(ada, bo))
    desk.send(f"{player_page(ada)}void/", "batch", match=match["id"], reason="Spite.")

    desk.user.groups.clear()
    run_jobs()

    assert not Match.objects.get().voided and Batch.objects.get().is_finished


def test_a_batch_holds_back_a_secret_until_all_its_matches_are_open(ada, bo, desk, short_days):
    finish(daily := ok(ada.post("/daily/today/matches"), 201))
    finish(duel := table(ada, bo))
    page, ids = f"{player_page(ada)}void/", [daily["id"], duel["id"]]
    assert "It tells a secret" in desk.read(page, match=ids)

    batch = desk.batch(page, "The top card is a 7.", match=ids, confidential="on")

    def reasons():
        return [one["reason"] for who in (ada, bo) for one in who.read("/me/rulings")["results"]]

    assert reasons() == [None] * 3
    case = Case.objects.get(match=duel["id"]).get_absolute_url()
    for path in (batch, case, player_page(ada), player_page(bo), "/admin/desk/act/"):
        assert "card is a 7" not in desk.read(path)
    with clock.stopped_at(clock.now() + timedelta(days=1)):
        assert reasons() == ["The top card is a 7."] * 3


def test_lifting_a_ban_gives_back_rooms_the_hosts_role_and_the_daily_attempt(
    api, ada, bo, desk, short_days
):
    shared, alone, filled = open_room(ada, bo), open_room(ada, size=3), open_room(ada, bo, size=2)
    daily = ok(ada.post("/daily/today/matches"), 201)
    start(ada, shared)
    warned = desk.read(player_page(ada))
    assert "its chat will be lost" in warned and "stand in for them in 1 match." in warned

    desk.act(player_page(ada), "banned")
    desk.act(player_page(ada), "banned", lasting="7 days")
    assert bo.read(shared)["host"] == bo.player["id"] and bo.get(alone).status_code == 404
    ok(api.guest("Cy").post(f"{filled}/join"))
    assert f"room {filled.rsplit('/')[-1]}, which is full" in desk.read(player_page(ada))

    desk.act(player_page(ada), "unbanned")

    assert [ada.read(room)["host"] for room in (shared, alone)] == [ada.player["id"]] * 2
    assert (ada.read(alone)["size"], names(bo.read(filled))) == (3, ["Bo", "Cy"])
    finish(daily)
    assert [row["match"] for row in ada.read("/daily/today")["results"]] == [daily["id"]]


def test_a_name_that_was_reset_is_restored_everywhere(api, bo, desk):
    ada = sign_up(api.guest("Ada"), "ada")
    typed = ada.start(seats=[HUMAN, HUMAN | {"name": "Byron"}, BOT | {"name": "Babbage"}, BOT])
    ok(ada.patch("/me", json={"name": "Countess"}))
    say(ada, room := open_room(bo, ada), "Hello")
    paths = [f"/matches/{typed['id']}", f"/matches/{start(bo, room)['id']}", f"{room}/chat", "/me"]
    with clock.stopped_at(clock.now()):
        before = [ada.read(path) for path in paths]
        assert "name has changed" in desk.act(player_page(ada), "name_reset", name_seen="Ada")
        desk.act(player_page(ada), "name_reset", hide_username="on")
        assert "Countess" not in ada.get("/me").text

        desk.act(player_page(ada), "name_restored")

        assert [ada.read(path) for path in paths] == before
    assert "Choose again" in desk.act(player_page(ada), "name_restored")
