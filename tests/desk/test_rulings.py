"""Rulings are appended, reach the players, and correct the records."""

from uuid import UUID

import pytest
from django.db import IntegrityError, transaction

from desk.models import Look, Ruling
from finalcard.matches import playing
from finalcard.matches.models import Seat
from tests.desk import cases
from tests.desk.cases import dispute_page, raise_dispute
from tests.support.client import BOT, HUMAN, ok
from tests.support.matches import play_to_the_end, tampering, work


def follow(player, dispute):
    return player.read(f"/disputes/{dispute['id']}")


def test_a_change_of_mind_is_another_ruling(ada, desk):
    dispute = raise_dispute(ada, ada.start(), 2)
    page = dispute_page(dispute)
    assert page in desk.read("/admin/desk/case/")
    desk.rule(page, "dismissed", "No.")
    desk.rule(page, "upheld", "Yes after all.")
    followed = follow(ada, dispute)
    assert followed["status"] == "upheld"
    told = [(ruling["outcome"], ruling["reason"]) for ruling in followed["rulings"]]
    assert told == [("dismissed", "No."), ("upheld", "Yes after all.")]
    assert page not in desk.read("/admin/desk/case/")
    assert page in desk.read("/admin/desk/case/?status=upheld")


def test_a_ruling_needs_an_outcome_and_a_reason(ada, desk):
    page = dispute_page(raise_dispute(ada, ada.start(), 2))
    assert "Give your reason." in desk.rule(page, "voided", " ")
    text = desk.rule(page, "", "What I typed is kept.")
    assert "Choose a ruling." in text and "What I typed is kept." in text
    assert not Ruling.objects.exists()


@pytest.mark.parametrize("model", [Ruling, Look])
def test_the_database_refuses_to_change_the_record(ada, desk, model):
    page = dispute_page(raise_dispute(ada, ada.start(), 2))
    desk.read(page, look=1)
    desk.rule(page, "upheld")
    for change in (lambda rows: rows.update(staff_name="other"), lambda rows: rows.delete()):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change(model.objects.all())
    assert model.objects.get().staff_name == "judge"


def test_words_that_tell_a_secret_wait_until_the_match_is_open(api, ada, desk):
    match, sam = cases.two_cards_left(ada), api.guest("Sam")
    Seat.objects.filter(number=1).update(player_id=sam.player["id"])
    dispute = raise_dispute(ada, match, 2, "I hold the gold 9.")
    page = dispute_page(dispute)
    assert "checked" not in desk.read(page)
    assert 'id="id_confidential" checked' in desk.read(page, look=1)
    desk.rule(page, "dismissed", "Sam holds the crimson 7.", confidential="on")
    assert follow(sam, dispute)["reason"] is None
    assert follow(ada, dispute)["rulings"][0]["reason"] is None
    assert "Sam holds" not in desk.read(page)
    playing.void(match["id"])
    assert follow(sam, dispute)["reason"] == "I hold the gold 9."
    assert follow(ada, dispute)["rulings"][0]["reason"] == "Sam holds the crimson 7."


def test_a_void_ends_a_running_match_for_good(ada, desk):
    match = ada.start()
    dispute = raise_dispute(ada, match, 2)
    assert "This cannot be undone: the match is still running" in desk.read(dispute_page(dispute))
    desk.rule(dispute_page(dispute), "voided")
    text = desk.rule(dispute_page(dispute), "dismissed")
    assert "This match is void" in text and "The log verifies" in text
    assert "That ruling is not open" in desk.rule(dispute_page(dispute), "reinstate")
    view = ada.view(match)
    assert (view["status"], view["voided"]) == ("abandoned", True)
    assert follow(ada, dispute)["match_voided"]


def test_a_void_corrects_the_record_and_the_leaderboard(ada, desk):
    ok(ada.post("/accounts", json={"username": "ada", "password": "a long while ago"}), 201)
    match = ada.start(seats=[HUMAN, BOT], options={"target_score": 0})
    play_to_the_end(match, ada)
    assert ada.read("/me")["xp"] > 0
    assert len(ada.read("/leaderboard")["results"]) == 1
    desk.rule(dispute_page(raise_dispute(ada, match, 2)), "voided")
    work(match)
    me = ada.read("/me")
    assert [me["record"][name] for name in ("wins", "draws", "losses")] == [0, 1, 0]
    assert me["xp"] == 0
    assert ada.read("/leaderboard")["results"] == []


def test_a_match_whose_log_is_damaged_can_still_be_voided(ada):
    match = ada.start(seats=[HUMAN, BOT], options={"target_score": 0})
    play_to_the_end(match, ada)
    with tampering() as cursor:
        cursor.execute("UPDATE matches_event SET body = '?' || body")

    playing.void(UUID(match["id"]))
    work(match)

    assert ada.read("/me")["record"]["draws"] == 1
