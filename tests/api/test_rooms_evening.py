"""Eight people and two bots in one room, over real HTTP, from the invitation to the rematch."""

from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import suppress

from tests.support.client import eventually, ok
from tests.support.rooms import batch, names, say, start

NAMES = ["Ada", "Bo", "Cy", "Dana", "Émile", "فاطمة", "Gus", "花子"]
EVENTS_BEFORE_THE_DROP = 30


class Dropped(Exception):
    pass


def play_from_the_stream(player, match, *, drop):
    """Every event that the player's stream gave, and how often it had to connect."""
    url = ok(player.post(f"/matches/{match['id']}/tickets"), 201)["url"]
    events, connections = [], 0
    while not events or events[-1]["type"] != "match_finished":
        connections += 1
        resume = {"Last-Event-ID": str(events[-1]["seq"])} if events else {}
        with suppress(Dropped), player.listen(url, headers=resume) as stream:
            for message in stream:
                data = message["data"]
                if message["id"]:
                    events.append(data)
                    if drop and len(events) == EVENTS_BEFORE_THE_DROP:
                        raise Dropped
                elif data["legal"]:
                    ok(player.move(match, data))
    return events, connections


def play_together(players, match):
    """Each plays from a stream of their own, and the last one's drops. Returns the final view."""
    with ThreadPoolExecutor(len(players)) as threads:
        games = [
            threads.submit(play_from_the_stream, player, match, drop=player is players[-1])
            for player in players
        ]
        done, stuck = wait(games, timeout=120, return_when=FIRST_EXCEPTION)
        for player, game in zip(players, games, strict=True):
            if game in stuck:  # after a failure it would wait for ever; signing out ends its stream
                player.delete("/tokens/current")
    assert not stuck, [game.exception() for game in done]
    for player, game in zip(players, games, strict=True):
        events, connections = game.result()
        assert connections == (2 if player is players[-1] else 1)
        assert events == whole_log(player, match)
    return players[0].view(match)


def whole_log(player, match):
    page = player.read(f"/matches/{match['id']}/events")
    events = page["results"]
    while page["next"]:
        page = player.read(page["next"])
        events += page["results"]
    return events


def step_out_and_back(players, match):
    """The first person on turn leaves, a bot takes their turn, and they return."""
    by_seat = {player.view(match)["seat"]: player for player in players}
    eventually(lambda: players[0].view(match)["turn"] in by_seat)
    seat = players[0].view(match)["turn"]
    leaver, witness = by_seat.pop(seat), next(iter(by_seat.values()))

    left = ok(leaver.post(f"/matches/{match['id']}/leave"))["view"]
    eventually(lambda: witness.view(match)["turn"] in by_seat)
    assert witness.view(match)["seats"][seat]["away"]
    as_the_bot_left_it = leaver.view(match)["seats"][seat]["hand"]
    (running,) = leaver.read("/me/matches", status="playing")["results"]
    back = ok(leaver.post(f"/matches/{running['id']}/return"))["view"]

    handover = witness.events(match, after=left["version"] - 1)
    assert (handover[0]["type"], handover[-1]["type"]) == ("seat_left", "seat_returned")
    assert (handover[1]["data"]["by"], handover[1]["data"]["seat"]) == ("bot", seat)
    assert (back["seat"], back["seats"][seat]["away"]) == (seat, False)
    assert back["seats"][seat]["hand"] == as_the_bot_left_it


def require_records(player, ended):
    """`ended` is the final view of each match, each of one round."""
    won = [player.view(view)["seat"] in view["winners"] for view in ended]
    points = [view["last_round"]["points"] * mine for view, mine in zip(ended, won, strict=True)]

    eventually(lambda: player.read("/me")["record"]["played"] >= len(ended))

    assert player.read("/me")["record"] == {
        "played": len(ended),
        "wins": sum(won),
        "draws": 0,
        "losses": len(ended) - sum(won),
        "rounds_won": sum(won),
        "stand_in_wins": 0,
        "best_round": max(points),
        "daily_wins": 0,
    }
    history = player.read("/me/matches")["results"][::-1]
    assert [(entry["id"], entry["outcome"]) for entry in history] == [
        (view["id"], "win" if mine else "loss") for view, mine in zip(ended, won, strict=True)
    ]


def test_a_ten_seat_room_from_invitation_to_rematch(live_api):
    players = [live_api.guest(name) for name in NAMES]
    host, *friends = players
    invitation = ok(host.post("/rooms", json={"ruleset": "scuffed", "size": 10}), 201)["invite_url"]
    assert invitation.startswith(f"{host.url}/#/room/")
    room = f"/rooms/{invitation.rpartition('/')[2]}"
    for friend in friends:
        ok(friend.post(f"{room}/join"))

    with friends[0].listen(f"{room}/stream") as stream:
        heard, lobby = batch(stream)
        assert names(lobby) == NAMES
        ok(host.patch(room, json={"options": {"stacking": True}, "bot_delay_ms": 0}))
        heard += batch(stream)[0]
    greetings = [say(player, room, f"{player.player['name']} 👋") for player in players]
    first = start(host, room)

    step_out_and_back(players, first)
    ended = [play_together(players, first)]
    assert [seat["kind"] for seat in ended[0]["seats"]].count("bot") == 2
    assert set(NAMES) < {seat["name"] for seat in ended[0]["seats"]}
    assert ended[0]["options"]["stacking"]

    resume = {"Last-Event-ID": str(heard[-1]["seq"])}
    with friends[0].listen(f"{room}/stream", headers=resume) as stream:
        missed, lobby = batch(stream)
        assert (lobby["status"], lobby["match"]) == ("lobby", first["id"])
        rematch = start(host, room)
        news, table = batch(stream)
    heard += missed + news
    assert [event["seq"] for event in heard] == list(range(1, table["version"] + 1))
    assert [event["data"]["text"] for event in heard if event["type"] == "chat"] == [
        greeting["text"] for greeting in greetings
    ]
    assert table["match"] == rematch["id"] != first["id"]

    ended.append(play_together(players, rematch))
    for player in players:
        require_records(player, ended)
