"""The rule that the desk quotes is the one that decided the event."""

import pytest

from desk.matches import wording
from finalcard.engine.commands import Order
from finalcard.engine.decide import decide
from tests.engine.position import given

RESIGN = Order("leave", 0, "resigned", by="player")


def quoted(game, order):
    events, state = decide(game.state, order)
    return " ".join(wording.rules_of(events, events[0], state))


@pytest.mark.parametrize(("version", "may_draw"), [(1, False), (2, True)])
def test_a_resignation_is_told_by_the_rules_that_its_match_began_under(version, may_draw):
    said = quoted(given("c1 | c2", rules_version=version), RESIGN)
    assert ("unless their rivals" in said, "first rules" in said) == (may_draw, not may_draw)


def test_a_seat_that_the_timer_takes_is_not_told_as_a_move():
    timed = given("c1 | c2", turn_seconds=2, forfeit_after=1)
    said = quoted(timed, Order("leave", 0, "timeouts", by="timer"))
    assert "misses 1 in a row" in said and "finishes it" not in said

    hurried = given("c1 | c2").order("hurry", 1, by="player", seconds=60)
    assert "hurried" in quoted(hurried, Order("leave", 0, "hurried", by="timer"))
