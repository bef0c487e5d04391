"""A player appeals, staff see it beside its evidence, and the player sees the answer."""

import pytest

from desk.models import Case
from tests.desk.cases import dispute_page, player_page, raise_dispute, report
from tests.records.tables import finish, sign_up, table
from tests.support.client import ok, problem
from tests.support.rooms import open_room, say


def appeal(player, **about):
    return player.post("/me/appeals", json={"reason": "It was my brother.", **about})


def answers(player):
    return [(one["status"], one["stands"]) for one in player.read("/me/appeals")["results"]]


@pytest.mark.parametrize(
    ("kind", "undone"),
    [("banned", "unbanned"), ("muted", "unmuted"), ("name_reset", "name_restored")],
)
def test_an_appeal_is_dismissed_or_undoes_the_act(api, ada, desk, kind, undone):
    room = open_room(bo := api.guest("Bo"), ada)
    said = say(ada, room, "An insult")
    made = report(bo, "So rude.", room=room.removeprefix("/rooms/"), seq=said["seq"])
    problem(appeal(ada), 409, "nothing_to_appeal")
    desk.act(dispute_page(made), kind, "Mind your words.")

    first = ok(appeal(ada), 201)

    assert (first["against"], first["status"]) == (kind, "open")
    problem(appeal(ada), 409, "already_appealed")
    assert "Appeal by" in desk.read("/admin/desk/case/?kind=appeal")
    text = desk.read(dispute_page(first))
    assert all(
        words in text for words in ("my brother", "Mind your words.", "An insult", "So rude.")
    )
    desk.rule(dispute_page(first), "dismissed", "We doubt it.")
    assert ada.read("/me/appeals")["results"][0]["rulings"][0]["reason"] == "We doubt it."

    second = ok(appeal(ada, against=kind), 201)
    desk.rule(dispute_page(second), "upheld", "We believe you.")

    assert answers(ada) == [("upheld", False), ("dismissed", False)]
    told = ada.read("/me/rulings")["results"]
    assert [(one["about"], one["outcome"], one["appeal"]) for one in told[:2]] == [
        ("appeal", "upheld", second["id"]),
        ("you", undone, None),
    ]
    assert ada.read("/me")["name"] == "Ada" and ada.read("/me/reports")["results"] == []
    problem(appeal(ada), 409, "nothing_to_appeal")


def test_each_act_has_its_own_appeal_and_an_undoing_answers_it(ada, desk):
    for kind in ("muted", "name_reset"):
        desk.act(player_page(ada), kind)
    assert [one["can_appeal"] for one in ada.read("/me/rulings")["results"]] == [True, True]

    assert [ok(appeal(ada), 201)["against"] for _ in range(2)] == ["muted", "name_reset"]

    assert [one["can_appeal"] for one in ada.read("/me/rulings")["results"]] == [False, False]
    desk.act(player_page(ada), "unmuted")
    assert answers(ada) == [("open", True), ("upheld", False)]


def test_an_appeal_against_a_replaced_ban_does_not_lift_the_new_one(ada, desk):
    desk.act(player_page(ada), "banned")
    page = dispute_page(ok(appeal(ada), 201))
    desk.act(player_page(ada), "banned", "Something worse.")

    assert "Nothing more is done" in desk.read(page)
    desk.rule(page, "upheld")

    problem(ada.get("/me"), 403, "banned")


def test_reinstating_answers_every_appeal_against_the_void(api, ada, desk):
    finish(match := table(ada, bo := api.guest("Bo")))
    problem(appeal(ada, match=match["id"]), 409, "nothing_to_appeal")
    dispute = raise_dispute(bo, match, 2, "She cheated.")
    desk.rule(dispute_page(dispute), "voided")
    problem(appeal(api.guest("Cy"), match=match["id"]), 403, "not_your_seat")
    for unclear in ({"against": "voided"}, {"against": "banned", "match": match["id"]}):
        problem(appeal(ada, **unclear), 400, "invalid")
    assert ada.read("/me/rulings")["results"][0]["can_appeal"]
    hers, _his = (ok(appeal(player, match=match["id"]), 201) for player in (ada, bo))
    assert "She cheated." in desk.read(dispute_page(hers))
    assert "brother" not in bo.get(f"/matches/{match['id']}/disputes").text

    desk.rule(dispute_page(hers), "reinstate")

    assert answers(ada) == answers(bo) == [("reinstate", False)]
    followed = bo.read(f"/disputes/{dispute['id']}")
    assert (followed["status"], followed["match_voided"]) == ("reinstate", False)
    assert [one["outcome"] for one in bo.read("/me/rulings")["results"]] == ["reinstate", "voided"]


def test_erasure_takes_the_words_out_of_an_appeal(ada, desk):
    desk.act(player_page(ada), "banned")
    page = dispute_page(ok(appeal(ada), 201))

    assert ada.delete("/me").status_code == 204

    assert "brother" not in desk.rule(page, "upheld")
    assert Case.objects.values_list("name", "status").get() == ("", "upheld")


def test_lifting_an_erased_players_ban_answers_their_appeal(ada, desk):
    desk.act(page := player_page(ada := sign_up(ada, "ada")), "banned")
    ok(appeal(ada), 201)
    assert ada.delete("/me").status_code == 204

    desk.send(page, "lift", reason="A mistake.")

    assert Case.objects.get().status == "upheld"
