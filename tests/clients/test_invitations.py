from uuid import uuid4

import httpx

from finalcard_client import Client
from tests.records.tables import credentials


def test_an_invitation_is_listed_and_declined_and_a_block_is_lifted(live):
    with httpx.Client(trust_env=False) as http:
        ada, username = Client.guest(live.url, "Ada", http=http), f"bob-{uuid4().hex[:6]}"
        made = Client(live.url, http=http).request("POST", "/accounts", credentials(username))
        bob = Client(live.url, made["token"], http=http)
        sent = ada.invite(ada.open_room()["code"], username)
        [invite] = bob.invites()

        bob.block(invite["sender"]["id"])
        assert ([one["player"] for one in bob.blocks()], [*bob.invites()]) == (
            [invite["sender"]],
            [],
        )
        bob.unblock(invite["sender"]["id"])
        assert [one["id"] for one in bob.invites()] == [sent["id"]]
        bob.decline(invite["id"])
        assert [*bob.invites()] == []
