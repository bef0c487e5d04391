"""A dispute's page says what became of a call."""

from finalcard.matches.playing import REFUSALS_KEPT_PER_VERSION
from tests.desk import cases
from tests.desk.cases import call_in_vain, catch, go_down_to_one, two_cards_left
from tests.support.client import HUMAN, ok
from tests.support.matches import QUICK_HAND, QUICK_RIVAL


def page(desk, ada, match, seq):
    return desk.read(cases.dispute_page(cases.raise_dispute(ada, match, seq)))


def test_a_late_call_is_timed_from_whichever_event_is_disputed(ada, desk):
    match, at = two_cards_left(ada), cases.times()
    with at(0):
        played = go_down_to_one(ada, match)[0]["seq"]
    with at(1900):
        drew = catch(ada, match)
    with at(2112):
        call_in_vain(ada, match)
    for seq in range(played, drew + 3):
        text = page(desk, ada, match, seq)
        assert "Ada's call arrived 212 ms after the catch." in text
        assert "Ada had 1.900 s in which to call." in text
    text = page(desk, ada, match, drew)
    assert "before another seat plays a card" in text
    assert text.rindex("was caught by") < text.index("Ada tried “Call Final Card”.")


def test_a_call_that_lost_a_race_is_not_called_late(ada, desk):
    match, at = two_cards_left(ada), cases.times()
    go_down_to_one(ada, match)
    with at(10):
        drew = catch(ada, match)
    with at(7):
        call_in_vain(ada, match)
    assert "arrived 3 ms before the catch, but lost the race" in page(desk, ada, match, drew)


def test_a_call_before_the_play_is_shown(ada, desk):
    match, at = two_cards_left(ada), cases.times()
    with at(0):
        call_in_vain(ada, match)
    with at(61_040):
        go_down_to_one(ada, match)
        drew = catch(ada, match)
    assert "arrived 1 min 1.040 s before the play" in page(desk, ada, match, drew)


def test_a_rivals_call_is_not_taken_for_the_players(ada, desk):
    match = two_cards_left(ada, options={"call": "before_move"})
    go_down_to_one(ada, match)
    drew = catch(ada, match)
    assert ada.command(match, "call", seat=1).status_code == 409
    text = page(desk, ada, match, drew)
    assert "No call from Ada is on record." in text
    assert "plays, draws, passes or challenges" in text


def test_a_full_journal_is_not_taken_as_proof_of_no_call(ada, desk):
    match = two_cards_left(ada)
    go_down_to_one(ada, match)
    drew = catch(ada, match)
    for _ in range(REFUSALS_KEPT_PER_VERSION):
        assert ada.command(match, "challenge", seat=0).status_code == 409
    call_in_vain(ada, match)
    assert "The journal of refusals was full for Ada" in page(desk, ada, match, drew)


def test_two_cards_for_a_draw_two_are_told_from_a_catch(ada, desk):
    deck = [*QUICK_HAND[:5], "ocean-1", "gold-9", "ocean-draw2", *QUICK_RIVAL[1:], "gold-5"]
    match = ada.start(seats=[HUMAN, HUMAN], deck=deck)
    for card in deck[:6]:
        ok(ada.command(match, "play", seat=0, card=card))
    ok(ada.command(match, "call", seat=0))
    events = ok(ada.command(match, "play", seat=1, card="ocean-draw2"))["events"]
    text = page(desk, ada, match, next(e["seq"] for e in events if e["type"] == "cards_drawn"))
    assert "Ada called in time, and was not caught." in text
    assert "Ada drew 2 for a Draw Two or a Wild Draw Four, not for the call." in text
