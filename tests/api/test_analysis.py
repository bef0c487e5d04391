"""A past day's analysis, held against the attempts' own logs. No worker runs here."""

from collections import Counter
from datetime import UTC, date, datetime, timedelta
from io import StringIO
from random import Random
from uuid import UUID

import pytest
from django.core.management import call_command

from desk.cheating import acting, planting
from desk.cheating.acting import Manner
from finalcard.common import clock, limits
from finalcard.daily import attempts, days
from finalcard.jobs import running
from finalcard.matches import log, playing, snapshots
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.models import Match
from finalcard.players.models import BAN, Sanction
from lab.trials import skill as skill_trial
from replays.analysis import making, summary
from replays.analysis.models import Analysis, Split, Trace
from tests.records.tables import finish, id_of
from tests.support.client import ok, problem
from tests.support.jobs import due, run_jobs, run_next
from tests.support.matches import work
from tests.support.replays import assert_shape

DAY, NOON = date(2031, 3, 5), datetime(2031, 3, 5, 12, tzinfo=UTC)
ANALYSIS, SEED = f"/daily/{DAY}/analysis", (3).to_bytes(32)
MANNERS = [Manner(), Manner(), Manner("casual"), Manner(slips=0.5), Manner(declines=0.3)]


@pytest.fixture(autouse=True)
def short_day(api, monkeypatch, time_machine):
    time_machine.move_to(NOON, tick=False)
    monkeypatch.setattr(days, "TARGET_SCORE", 150)
    monkeypatch.setattr(days, "new_seed", lambda: SEED)


@pytest.fixture
def made():
    """Asks, doing the worker's part, until the answer is ready."""

    def read(client, path=ANALYSIS):
        while (response := client.get(path)).status_code == 202:
            assert run_jobs(), "It is pending, with no job to make it."
        return ok(response)

    return read


def attempt(player, manner):
    match = attempts.start(id_of(player), DAY, 0).match
    chance = Random(player.player["name"])
    acted = acting.play(match.state.setup, SEED, {0: manner}, chance, clock.now())
    return str(planting.store(match.id, acted))


@pytest.fixture
def field(api, time_machine):
    """Each ranked player by their match, on the morning after."""
    players = [api.guest(f"Player {n}") for n in range(len(MANNERS))]
    ranked = {attempt(*each): each[0] for each in zip(players, MANNERS, strict=True)}
    attempt(players[0], Manner("master"))  # practice
    ok((program := api.guest("Program")).patch("/me", json={"program": True}))
    attempt(program, Manner())
    time_machine.shift(timedelta(days=1))
    return ranked


def rounds_of(client, match):
    return client.read(f"/matches/{match}/rounds")["results"]


def own_moves(match):
    return [
        (entry.seq - 1, {k: v for k, v in command.items() if k not in ("seat", "call")})
        for entry in log.entries(UUID(match))
        if (command := entry.data.get("command", {})).get("seat") == 0
    ]


def test_it_is_sealed_until_midnight_and_then_queued_once(api, ada, time_machine):
    match = attempt(ada, Manner())
    time_machine.move_to(days.end_of(DAY) - timedelta(milliseconds=1), tick=False)
    for path in (
        ANALYSIS,
        "/daily/today/analysis",
        *(f"/matches/{match}/{x}" for x in ("splits", "skill")),
    ):
        problem(ada.get(path), 403, "sealed")
    for day in ("2031-03-06", "2020-01-01", "soon"):
        problem(ada.get(f"/daily/{day}/analysis"), 404, "not_found")
    assert not Analysis.objects.exists() and Match.objects.count() == 1

    time_machine.move_to(days.end_of(DAY), tick=False)
    waiting = [api.get(ANALYSIS) for _ in range(3)]

    assert [ok(each, 202) for each in waiting] == [
        {"status": "pending", "read": 0, "attempts": 1}
    ] * 3
    assert (waiting[0].headers["Retry-After"], len(due())) == ("1", 1)
    problem(ada.get(f"/matches/{ada.start()['id']}/splits"), 404, "not_found")


def test_par_is_the_match_that_the_bots_own_worker_would_play_and_it_never_ranks(api, field, made):
    before = api.read(f"/daily/{DAY}"), api.read(f"/daily/{DAY}/matches")
    par = made(api)["par"]
    work(par["match"])

    view = api.view({"id": par["match"]})
    assert [seat["level"] for seat in view["seats"]] == ["expert", "smart", "smart", "smart"]
    assert (view["seed"], view["seats"][0]["score"]) == (SEED.hex(), par["score"])
    assert api.read(f"/matches/{par['match']}/verification")["valid"]
    assert (api.read(f"/daily/{DAY}"), api.read(f"/daily/{DAY}/matches")) == before
    results = [(line["won"], line["score"], -line["rounds"]) for line in before[0]["results"]]
    assert par["beaten_by"] == sum(r > (par["won"], par["score"], -par["rounds"]) for r in results)

    setup = snapshots.load(UUID(par["match"])).state.setup
    work(twin := create_match(setup, [Sitter()] * 4, seed=SEED).id)
    played, expected = (
        [(e.type, e.data) for e in log.entries(m)[1:]] for m in (par["match"], twin)
    )
    assert played == expected


def test_the_field_and_its_splits_agree_with_the_logs(api, field, made, monkeypatch):
    monkeypatch.setattr(running, "SLICE_SECONDS", 0)  # one attempt a turn
    own, reader = next(iter(field.items()))
    analysis, standings = made(reader), reader.read(f"/daily/{DAY}")

    assert_shape("DayAnalysis", analysis)
    assert (analysis["attempts"], analysis["me"]) == (len(field), standings["me"])
    assert analysis["winner"] == standings["winner"]
    for band in analysis["bands"]:
        scores = range(band["least"], (band["most"] or 9999) + 1)
        assert band["attempts"] == sum(line["score"] in scores for line in standings["results"])
    assert sum(band["attempts"] for band in analysis["bands"]) == len(field)
    rounds = {match: rounds_of(api, match) for match in field}
    wins = Counter((each["round"], each["winner"]) for own in rounds.values() for each in own)
    told = {(r["round"], n): won for r in analysis["rounds"] for n, won in enumerate(r["wins"])}
    assert +Counter(told) == wins
    mine = [each["mine"] for each in analysis["rounds"] if each["mine"] is not None]
    assert mine == [each["winner"] for each in rounds[own]]

    # What each attempt did at each position, known by where every card lay.
    chosen = {}
    for match in field:
        for at, move in own_moves(match):
            state = log.position_at(UUID(match), SEED, at).state
            cards = (state.round, str(list(map(sorted, state.hands))), state.pile, state.top)
            where = (*cards, state.colour, state.direction, state.phase)
            chosen.setdefault(where, []).append((match, at, move))
    by_place = {(match, at): here for here in chosen.values() for match, at, _move in here}
    ranks = {line["match"]: line["rank"] for line in standings["results"]}
    for split in analysis["splits"] + made(api, f"/matches/{own}/splits")["splits"]:
        example = split["lines"][0]["example"]
        here = by_place[example["match"], example["at"]]
        assert split["attempts"] == len(here) == sum(line["attempts"] for line in split["lines"])
        assert split["played"] == next((move for match, _at, move in here if match == own), None)
        for line in split["lines"]:
            took = [match for match, _at, move in here if move == line["move"]]
            won = [m for m in took if rounds[m][split["round"] - 1]["winner"] == 0]
            assert (line["attempts"], line["won"], line["few"]) == (len(took), len(won), True)
            assert line["share"] == len(took) / len(here)  # or a page would round it twice
            assert line["example"]["match"] == min(took, key=ranks.get)
            assert line["example"]["name"] == field[line["example"]["match"]].player["name"]
    dissents = [
        len(here) - max(Counter(str(move) for *_, move in here).values())
        for here in chosen.values()
    ]
    listed = [each["attempts"] - each["lines"][0]["attempts"] for each in analysis["splits"]]
    assert listed == sorted(filter(None, dissents), reverse=True)[: summary.BIGGEST_SPLITS] != []


def test_it_follows_a_void_a_ban_that_lapses_and_an_erasure(api, field, made, time_machine):
    (voided, _), (banned, barred), (erased, leaver), *_rest = field.items()
    whole = made(api)

    playing.void(UUID(voided))  # not yet settled
    assert api.get(ANALYSIS).status_code == 202
    without_one = made(api)
    until = clock.now() + timedelta(hours=1)
    Sanction.objects.create(player_id=id_of(barred), kind=BAN, reason="Scouting.", until=until)
    without_two = made(api)
    time_machine.shift(timedelta(hours=2))
    assert made(api) == without_one
    assert leaver.delete("/me").status_code == 204
    after_erasure = made(api)

    sizes = [each["attempts"] for each in (whole, without_one, without_two, after_erasure)]
    assert sizes == [5, 4, 3, 3] and after_erasure["rounds"][0]["attempts"] == 3
    assert voided not in str(without_one) and banned not in str(without_two)
    assert erased not in str([after_erasure, *Split.objects.values("lines")])
    assert not Trace.objects.filter(match_id__in=[voided, erased]).exists()
    assert "Player" not in str(Analysis.objects.get().result)


def test_rebuild_drops_it_and_it_is_made_again_with_the_same_par(api, field, made, monkeypatch):
    first, matches = made(api), Match.objects.count()

    call_command("rebuild", stdout=StringIO())

    assert not (Analysis.objects.exists() or Trace.objects.exists() or Split.objects.exists())
    assert (made(api), Match.objects.count()) == (first, matches)
    Trace.objects.update(winner=3)
    monkeypatch.setattr(making, "VERSION", making.VERSION + 1)
    assert made(api) == first


def test_a_day_that_nobody_played_has_only_par_and_new_days_are_rationed(
    api, made, monkeypatch, settings
):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "ANALYSES", limits.ANALYSES._replace(most=1))
    empty = made(api, "/daily/2031-03-01/analysis")

    assert_shape("DayAnalysis", empty)
    assert [empty[name] for name in ("attempts", "splits", "rounds", "winner")] == [0, [], [], None]
    assert empty["par"]["rounds"] > 0
    problem(api.get("/daily/2031-03-02/analysis"), 429, "throttled")


def test_a_failure_is_told_and_later_tried_again(api, made, monkeypatch, time_machine):
    path = "/daily/2031-03-01/analysis"
    ok(api.get(path), 202)
    with monkeypatch.context() as patch:
        patch.setattr(summary, "summarise", lambda *_: 1 / 0)
        run_jobs()

    problem(api.get(path), 500, "internal_error")
    time_machine.shift(2)
    run_jobs()
    assert made(api, path)["attempts"] == 0 and Match.objects.count() == 1


def test_a_review_gives_way_to_an_analysis(api, duel, monkeypatch, time_machine):
    monkeypatch.setattr(running, "SLICE_SECONDS", 0)
    finish(duel)
    ok(api.get(f"/matches/{duel['id']}/review?seat=0"), 202)
    time_machine.shift(1)
    ok(api.get("/daily/2031-03-01/analysis"), 202)
    time_machine.shift(1)

    review, analysis = run_next(), run_next()

    assert (analysis, due()) == ("2031-03-01", [review])


def test_skill_comes_from_the_review_as_the_measurement_has_it(
    api, ada, made, monkeypatch, time_machine
):
    monkeypatch.setattr("replays.review.MAX_DEALS", 24)
    monkeypatch.setattr(skill_trial.arena, "seed_for", lambda *_: SEED)
    casual, smart = attempt(ada, Manner("casual", own_luck=False)), attempt(ada, Manner())
    time_machine.shift(timedelta(days=1))

    told = made(api, f"/matches/{casual}/skill")

    assert_shape("SkillAndLuck", told)
    measured = skill_trial.SkillTrial(days.new_setup(), "").play(0)
    assert [each["skill"] for each in told["rounds"]] == [round(s.skill, 3) for s in measured]
    assert told["won"] == sum(each["winner"] == 0 for each in rounds_of(api, casual))
    assert told["won"] == pytest.approx(told["even"] + told["skill"] + told["luck"], abs=0.002)
    assert told["even"] == len(told["rounds"]) / 4 and told["skill"] != 0
    assert told["margin"] > 0 and told["among_equals"]
    like_smart = made(api, f"/matches/{smart}/skill")
    assert (like_smart["skill"], like_smart["margin"]) == (0, 0)


def test_an_attempt_says_why_it_is_unranked_as_soon_as_it_is(api, time_machine):
    leaver, owl, cheat = (api.guest() for _ in range(3))
    left, _late = (ok(each.post("/daily/today/matches"), 201) for each in (leaver, owl))
    playing.void(UUID(attempt(cheat, Manner())))

    def why(player):
        first = player.read(f"/daily/{DAY}")["attempt"]
        assert player.read(f"/me/matches/{first['match']}")["unranked"] == first["unranked"]
        return first["unranked"] and first["unranked"]["code"]

    ok(leaver.post(f"/matches/{left['id']}/leave"))
    assert list(map(why, (leaver, owl, cheat))) == ["left_seat", None, "voided"]
    time_machine.shift(timedelta(hours=12))
    assert why(owl) == "late"
