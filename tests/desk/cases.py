"""Matches with something to dispute, and staff to look at them."""

from datetime import timedelta

from django.contrib.auth.models import Group, User

from desk.apps import GROUP
from desk.models import Report
from finalcard.common import clock
from tests.support.client import HUMAN, ok, problem
from tests.support.matches import QUICK_HAND, QUICK_RIVAL

# Seat 0 skips five times, and its sixth play leaves it one card. Seat 1 can answer with a 1.
DECK = [*QUICK_HAND[:5], "ocean-1", "gold-9", *QUICK_RIVAL, "gold-5"]
PASSWORD = "a password for one test"
CLAIM = "I called in time and still drew two"


def staff_member(name="judge", password=None):
    user = User.objects.create_user(name, password=password, is_staff=True)
    user.groups.add(Group.objects.get(name=GROUP))
    return user


def two_cards_left(player, **match):
    match = player.start(seats=[HUMAN, HUMAN | {"name": "Sam"}], deck=DECK, **match)
    for card in DECK[:5]:
        ok(player.command(match, "play", seat=0, card=card))
    return match


def go_down_to_one(player, match, **call):
    return ok(player.command(match, "play", seat=0, card="ocean-1", **call))["events"]


def catch(player, match):
    """The `seq` of the two cards drawn."""
    events = ok(player.command(match, "play", seat=1, card="crimson-1"))["events"]
    return next(event["seq"] for event in events if event["type"] == "cards_drawn")


def call_in_vain(player, match):
    problem(player.command(match, "call", seat=0), 409, "call_too_late")


def raise_dispute(player, match, seq, reason=CLAIM):
    sent = {"seq": seq, "reason": reason}
    return ok(player.post(f"/matches/{match['id']}/disputes", json=sent), 201)


def times():
    """`with at(250):` stops the clock 250 ms after a moment that is soon to come."""
    start = clock.now() + timedelta(minutes=1)
    return lambda milliseconds: clock.stopped_at(start + timedelta(milliseconds=milliseconds))


def dispute_page(dispute):
    """Or an appeal's, or a report's."""
    return Report.objects.get(id=dispute["id"]).case.get_absolute_url()


def match_page(match):
    return f"/admin/desk/auditedmatch/{match['id']}/"


def report(reporter, reason="This is not fair.", **subject):
    return ok(reporter.post("/reports", json={"reason": reason, **subject}), 201)


def player_page(player):
    return f"/admin/desk/auditedplayer/{player.player['id']}/"
