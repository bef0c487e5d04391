"""Two web processes and two workers on one database behave as one service."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.roles import Web
from tests.stack.support import Guest
from tests.support.servers import temporary_stack


@pytest.fixture(scope="module")
def stack():
    # As in production, the address that it listens on is not a name that it answers to.
    with temporary_stack({"FINALCARD_ALLOWED_HOSTS": "localhost"}, workers=2) as stack:
        yield stack


@pytest.fixture(scope="module")
def other(stack):
    """A second web process, on a port of its own so that a test can choose between them."""
    web = Web(LOOPBACK, free_port(), 1, stack.environment)
    web.start()
    yield web.url
    web.stop()


def next_move(guest, match):
    seat = guest.get(f"/matches/{match}")["turn"]
    view = guest.get(f"/matches/{match}?seat={seat}")
    return view["legal"][0] | {"seat": seat, "turn_id": view["turn_id"]}


def test_a_move_through_one_is_streamed_by_the_other(stack, other):
    guest = Guest(stack.url)
    match = guest.start_waiting_match()["id"]
    with guest.stream(match, url=other) as stream:
        lines = stream.iter_lines()
        messages = (json.loads(line[5:]) for line in lines if line.startswith("data:"))
        views = (message for message in messages if "version" in message)
        before = next(views)
        after = guest.post(f"/matches/{match}/commands", next_move(guest, match))["view"]
        assert after["version"] > before["version"]
        assert next(views)["hash"] == after["hash"]


@pytest.mark.parametrize(
    ("headers", "statuses"), [({}, [200, 409]), ({"Idempotency-Key": "once"}, [200, 200])]
)
def test_a_move_sent_to_both_at_once_is_made_once(stack, other, headers, statuses):
    guest = Guest(stack.url)
    view = guest.start_waiting_match()
    path, move = f"/matches/{view['id']}", next_move(guest, view["id"])

    def send(url):
        return guest.send("POST", f"{path}/commands", move, url, headers).status_code

    with ThreadPoolExecutor() as pool:
        assert sorted(pool.map(send, [stack.url, other])) == statuses
    assert guest.get(path, url=other)["turn_id"] == view["turn_id"] + 1


def test_two_workers_play_the_same_matches_as_either_alone(stack, other):
    guest = Guest(stack.url)

    def story(match):
        export = guest.export_once_finished(match)
        assert guest.get(f"/matches/{match}/export", url=other) == export
        return [(event["type"], event["data"]) for event in export["events"]]

    together = [story(match) for match in [guest.start_bot_match() for _ in range(3)]]
    stack.workers[0].stop()
    assert together == [story(guest.start_bot_match())] * 3
