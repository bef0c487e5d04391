"""A player cannot slip out from under a sanction, and staff cannot weaken one by accident."""

import pytest

from desk.models import Act
from finalcard.players.models import Sanction
from tests.desk.cases import CLAIM, dispute_page, player_page, raise_dispute
from tests.records.tables import finish, table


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

    desk.act(player_page(ada), "unmuted")
    assert reasons(rival) == [CLAIM, None]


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
