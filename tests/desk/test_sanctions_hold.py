"""A player cannot slip out from under a sanction, and staff cannot weaken one by accident."""

from datetime import timedelta

import pytest
from django.forms import model_to_dict

from desk.models import Act
from finalcard.common import clock
from finalcard.integrations import registry
from finalcard.jobs.kinds import SHORT
from finalcard.players.models import HeldUsername, Sanction
from tests.desk.cases import CLAIM, PASSWORD, dispute_page, player_page, raise_dispute, report
from tests.records.tables import finish, id_of, sign_up, table
from tests.support.client import HUMAN, Api, ok, problem
from tests.support.jobs import run_jobs


def signing_up(caller, username):
    return caller.post("/accounts", json={"username": username, "password": PASSWORD})


def rename(player, name):
    return player.patch("/me", json={"name": name})


def seat_names(player, own):
    match = player.start(seats=[HUMAN | {"name": own}, {"kind": "bot", "name": f"{own}!"}])
    return [seat["name"] for seat in match["seats"]]


def ban_and_erase(api, desk, username, lasting):
    player = sign_up(api, username)
    desk.act(page := player_page(player), "banned", lasting=lasting)
    player.delete("/me").raise_for_status()
    return page


def test_an_erased_username_stays_taken_while_its_ban_lasts(api, desk, settings, time_machine):
    sign_up(api, "Innocent").delete("/me").raise_for_status()
    ban_and_erase(api, desk, "Villain", "1 day")
    ban_and_erase(api, desk, "Scoundrel", "For good")
    settings.SECRET_KEY = "another key altogether, with no fallback to the one before it"

    for alike in ("Villain", "VILLAIN", "ViIIain", "Vill\u0430in", "Víllain"):
        assert "is taken" in signing_up(api, alike).text
    problem(rename(sign_up(api, "Innocent"), "Vil lain"), 400, "invalid")
    kept = repr([model_to_dict(each) for each in HeldUsername.objects.all()]).lower()
    assert HeldUsername.objects.count() == 2 and "villain" not in kept

    time_machine.move_to(clock.now() + timedelta(days=1, seconds=1))
    ok(signing_up(api, "Villain"), 201)
    run_jobs(SHORT)
    assert HeldUsername.objects.get().until is None


def test_the_ban_can_be_lifted_after_the_erasure(api, desk):
    page = ban_and_erase(api, desk, "Villain", "For good")
    assert "username stays taken for good" in desk.read(page)
    seen = desk.seen(page)

    lifted = desk.send(page, "lift", reason="A mistake.")

    assert "Ban lifted" in lifted and "stays taken" not in lifted
    assert "Nothing was done" in desk.send(page, "lift", reason="A second tap.", seen=seen)
    assert Act.objects.filter(kind="unbanned").count() == 1
    ok(signing_up(api, "Villain"), 201)


def test_a_muted_player_disputes_and_plays_but_reaches_no_rival(api, ada, desk):
    rival = api.guest()
    finish(match := table(ada, rival))
    before = raise_dispute(ada, match, 1)
    desk.act(player_page(ada), "muted")
    during = raise_dispute(ada, match, 2)

    def reasons(reader):
        return [reader.read(f"/disputes/{each['id']}")["reason"] for each in (before, during)]

    assert (reasons(rival), reasons(ada)) == ([None, None], [CLAIM, CLAIM])
    assert CLAIM in desk.read(dispute_page(during))
    assert seat_names(ada, "Rude") == [ada.player["name"], "Nova"]

    desk.act(player_page(ada), "unmuted")
    assert reasons(rival) == [CLAIM, None] and seat_names(ada, "Kind") == ["Kind", "Kind!"]


def test_an_app_cannot_give_a_seat_a_name_that_its_player_could_not_take(api, desk):
    app = Api(token=registry.create_app("Bot")[1])
    made = ok(app.put("/app/players/ada", json={"name": "Rude"}), 201)
    desk.act(f"/admin/desk/auditedplayer/{made['id']}/", "name_reset")
    seats = [{"player": "ada", "name": "Rude"}, {"kind": "bot"}]

    problem(app.put("/app/players/ada", json={"name": "Rude"}), 400, "invalid")
    match = ok(app.post("/app/matches", json={"seats": seats}), 201)
    assert match["seats"][0]["name"] == f"Player {made['id'][:8]}"


def test_a_reset_name_cannot_be_taken_back_until_it_is_restored(api, ada, desk):
    ok(rename(ada, "Reported"))
    finish(table(ada, rival := api.guest()))
    case = dispute_page(report(rival, player=str(id_of(ada))))
    ok(rename(ada, "Rude"))
    desk.act(case, "name_reset")

    for name in ("Rude", "RUDE", "R u d \u0435", "Reported"):
        assert "An admin has reset" in rename(ada, name).text
    assert "An admin has reset" in signing_up(ada, "rude").text
    assert seat_names(ada, "Rude")[0].startswith("Player ")
    ok(rename(ada, "Polite"))
    ok(rename(rival, "Rude"))  # it is kept only from them

    desk.act(player_page(ada), "name_restored")
    ok(rename(ada, "RUDE"))


def test_a_hidden_username_cannot_come_back_as_a_name(api, desk):
    player = sign_up(api, "Rude")
    ok(rename(player, "Also rude"))
    desk.act(player_page(player), "name_reset", hide_username="on")

    assert "An admin has reset" in rename(player, "Rude").text


@pytest.mark.parametrize("kind", ["muted", "banned"])
@pytest.mark.parametrize("first", ["For good", "7 days"])
def test_a_shorter_sanction_replaces_a_longer_one_only_on_purpose(ada, desk, kind, first):
    page = player_page(ada)
    desk.act(page, kind, lasting="1 hour")
    desk.act(page, kind, lasting=first)
    until = Sanction.objects.get().until

    assert "would end it sooner" in desk.act(page, kind, lasting="1 day")
    assert Sanction.objects.get().until == until and Act.objects.count() == 2

    desk.act(page, kind, lasting="1 day", shorten="on")
    assert Sanction.objects.get().until not in (until, None)
