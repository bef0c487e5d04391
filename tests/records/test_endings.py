"""However its people go, every match ends fairly, and all that tells of it says the same."""

from random import Random

import pytest

from finalcard.accounts import moderation
from finalcard.common import clock
from finalcard.engine import seating, teams
from finalcard.matches import alerts, snapshots
from finalcard.matches.models import Delivery, Snapshot
from finalcard.players.models import BAN, App, Sanction
from finalcard.records.models import Result
from finalcard.words import captions
from tests.bots_worker.test_turns import wait  # noqa: F401
from tests.records.tables import finish, id_of, play, table
from tests.support.apps import AppApi
from tests.support.client import ok
from tests.support.matches import work

TIMERS = [{}, {"turn_seconds": 2}, {"turn_seconds": 300}, {"turn_hours": 24}]
ACTS = ["move", "move", "wait", "wait", "leave", "return", "hurry", "resign", "erase", "ban"]


def random_table(app, random, number):
    size = random.choice((2, 3, 4, 4))
    people = random.sample(range(size), random.randint(2, size))
    seats = [app.acting_for(f"p{number}-{n}") if n in people else None for n in range(size)]
    options = random.choice(TIMERS) | {"forfeit_after": random.choice((0, 0, 1, 3))}
    match = table(*seats, seed=number, teams=size == 4 and random.random() < 0.6, **options)
    return match, {seat: seats[seat] for seat in people}


def let_the_next_thing_happen(match, let_pass):
    wake_at = Snapshot.objects.get(match_id=match["id"]).wake_at
    let_pass(max(0, (wake_at - clock.now()).total_seconds()) if wake_at else 0)
    work(match)


def meddle(app, match, players, random, let_pass):
    seat, act = random.choice(sorted(players)), random.choice(ACTS)
    player = players[seat]
    if act == "move":
        if (view := player.view(match))["legal"]:
            ok(player.move(match, view))
    elif act == "wait":
        let_the_next_thing_happen(match, let_pass)
    elif act == "erase":
        assert app.delete(
            f"/app/players/{players.pop(seat).headers['Finalcard-Player']}"
        ).is_success
    elif act == "ban":
        Sanction.objects.create(player_id=id_of(players.pop(seat)), kind=BAN, reason="Insults.")
        moderation.unseat(id_of(player))
    else:
        assert player.post(f"/matches/{match['id']}/{act}").status_code in (200, 409)


def assert_fair(state, outcomes):
    winners = [seat for seat, outcome in enumerate(outcomes) if outcome == "win"]
    assert winners == list(state.winners)
    assert not set(winners) & set(state.resigned)
    for seat in set(seating.people(state)) - set(state.resigned):
        if set(teams.rivals(state.setup, seat)) <= set(state.resigned):
            assert (outcomes[seat], state.ending) == ("win", "forfeit")
        elif outcomes[seat] == "loss" and not winners:  # they stalled someone who was still in it
            rivals = set(teams.rivals(state.setup, seat)) & set(seating.people(state))
            assert not rivals or rivals - set(state.resigned)


def test_random_tables_all_end_fairly_and_every_account_of_them_agrees(api, wait):  # noqa: F811
    app, endings = AppApi.create(), set()
    App.objects.update(webhook_url="https://host.example/hook")
    for number in range(16):
        random = Random(number)
        match, players = random_table(app, random, number)
        for _step in range(random.randint(2, 14)):
            if players and not snapshots.load(id_of(match)).has_ended:
                meddle(app, match, players, random, wait)
        if number % 2 and not seating.is_paused(snapshots.load(id_of(match)).state):
            play(match)
        for _step in range(500):
            if (stored := snapshots.load(id_of(match))).has_ended:
                break
            wait(3600)
            let_the_next_thing_happen(match, wait)
        work(match)

        view = api.view(match)
        outcomes = [seat["outcome"] for seat in view["seats"]]
        assert stored.has_ended and None not in outcomes
        assert_fair(stored.state, outcomes)
        endings.add(view["ending"])
        replayed = api.read(f"/matches/{match['id']}/replay", at=view["version"])
        assert [seat["outcome"] for seat in replayed["seats"]] == outcomes
        hooks = Delivery.objects.filter(type="match_ended", data__match=match["id"])
        told = [each.data for each in (*hooks, *alerts.present(stored))]
        assert len(told) >= 2 * len(players)
        assert all((it["outcomes"], it["ending"]) == (outcomes, view["ending"]) for it in told)
        for seat, player in players.items():
            assert player.read(f"/me/matches/{match['id']}")["outcome"] == outcomes[seat]
            assert Result.objects.get(player_id=id_of(player)).outcome == outcomes[seat]
        assert ("wins" in captions.outcome(view).words) == ("win" in outcomes)
        assert api.read(f"/matches/{match['id']}/verification")["valid"]
    assert endings == {"won", "forfeit", "resigned", "idle"}


@pytest.fixture
def bo(api):
    return api.guest("Bo")


def test_a_forfeit_is_on_the_record_but_earns_no_place_or_xp(ada, bo):
    match = table(ada, bo)
    ok(bo.post(f"/matches/{match['id']}/resign"))
    work(match)

    entry, me = ada.read(f"/me/matches/{match['id']}"), ada.read("/me")
    assert (entry["outcome"], entry["ending"], me["record"]["wins"]) == ("win", "forfeit", 1)
    assert (entry["ranked"], entry["unranked"]["code"], me["xp"]) == (False, "forfeit", 0)


def test_a_stand_ins_win_says_so_and_sets_no_best_round(ada, bo):
    for seed in range(1, 20):
        match = table(ada, bo, seed=seed)
        ok(ada.post(f"/matches/{match['id']}/leave"))
        if finish(match).winners == (0,):
            break

    view, record = ada.view(match), ada.read("/me")["record"]
    moves = view["seats"][0]["moves"]
    assert view["seats"][0]["stand_in_moves"] == moves > 0
    assert ada.read(f"/me/matches/{match['id']}")["seats"][0]["stand_in_moves"] == moves
    assert captions.outcome(view).stand_in == f"{moves} of {moves} moves by a stand-in"
    assert (record["wins"], record["stand_in_wins"]) == (1, 1)
    assert (record["rounds_won"], record["best_round"]) == (0, 0)


def test_the_history_can_be_had_in_the_order_of_its_endings(ada, wait):  # noqa: F811
    first, second, _running, third = (ada.start()["id"] for _ in range(4))
    for match in (second, third, first):
        wait(1)
        ok(ada.post(f"/matches/{match}/resign"))

    page = ada.read("/me/matches", order="ended", limit=2)
    rest = ok(ada.get(page["next"]))
    assert [entry["id"] for entry in page["results"] + rest["results"]] == [first, third, second]
    assert rest["next"] is None
    assert ada.read("/me/matches", order="ended", daily=True)["results"] == []
