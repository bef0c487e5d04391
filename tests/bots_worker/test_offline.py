"""Matches with no server: `play`, its saved file, and the PettingZoo environment."""

import json
import subprocess
import sys
from copy import deepcopy
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from bots_worker import arena
from bots_worker.offline import BotFailed, encoding, env, loading, play
from finalcard.engine.commands import Command, Move
from finalcard.engine.decide import decide, start
from finalcard.engine.options import RULESETS
from finalcard.engine.setup import ImpossibleSetup, Setup
from finalcard.engine.shuffle import keyed_hash, shuffled
from finalcard.engine.visibility import table
from replays import reading
from replays.decisions import Unreadable, decisions
from replays.verify import verify
from tests.support.client import HUMAN, ok

SEED = "07" * 32
EVERY_SWITCH = dict.fromkeys(("stacking", "jump_in", "seven_zero", "challenge", "teams"), True)
# What the service makes up afresh for each match, and a copy has no way to know.
ITS_OWN = ("id", "hash", "deadline", "name", "player")


def first(view):
    return view["legal"][0]


def recording(views):
    def bot(view):
        views.append(deepcopy(view))
        return first(view)

    return bot


def comparable(view):
    def plain(fields):
        return {name: type(it) if name in ITS_OWN else it for name, it in fields.items()}

    return plain(view) | {"seats": [plain(seat) for seat in view["seats"]]}


def test_a_bot_gets_the_views_that_the_api_gives(api):
    options, offline = EVERY_SWITCH | {"target_score": 120, "turn_seconds": 600}, []
    end = play([recording(offline)] * 4, "final_card", options, SEED)
    me = api.guest()
    match = me.start(seats=[HUMAN] * 4, options=options, seed=SEED)

    for given in offline:
        view = me.view(match, seat=given["seat"])
        assert comparable(view) == comparable(given) | {"my_seats": [0, 1, 2, 3]}
        move = first(view) | {"seat": view["seat"], "call": True}
        ok(me.command(match, move.pop("type"), **move))

    assert comparable(me.view(match, seat=0)) == comparable(end) | {"my_seats": [0, 1, 2, 3]}
    assert end["round"] > 1 and end["seed"] == SEED


def test_a_view_is_plain_data_that_holds_no_secret_and_is_the_bots_to_spoil(tmp_path):
    def spoil(value):
        assert type(value) in (dict, list, str, int, bool, type(None))
        if isinstance(value, dict | list):
            for inner in value.values() if isinstance(value, dict) else value:
                spoil(inner)
            value.clear()

    def vandal(view):
        move = dict(first(view))
        assert SEED not in json.dumps(view) and view["seats"][1]["hand"] is None
        spoil(view)
        return move

    rules = ("final_card", {"target_score": 150}, SEED)
    end = play([vandal, "expert"], *rules, save=tmp_path / "match.json")

    assert comparable(end) == comparable(play([first, "expert"], *rules)) and end["round"] > 1
    assert verify(reading.read((tmp_path / "match.json").read_bytes())).failure.check == "signature"


@pytest.mark.parametrize("number", range(25))
def test_every_move_offline_is_what_the_service_would_decide(number, tmp_path):
    chance = Random(number)
    ruleset, seats, options = arena.random_rules(chance)

    def any_move(view):
        return chance.choice(view["legal"]) | {"call": chance.random() < 0.5, "comment": "Hm."}

    bots = chance.choices([any_move, any_move, "easy", "master"], k=seats)
    options["target_score"] = min(options["target_score"], 50)
    end = play(bots, ruleset, options, chance.randbytes(32).hex(), save=tmp_path / "match.json")

    verdict = verify(reading.read((tmp_path / "match.json").read_bytes()))
    assert (len(verdict.entries), verdict.failure.check) == (end["version"], "signature")


def test_a_saved_match_opens_as_unsigned_and_is_never_valid(api, tmp_path):
    end = play([first, "smart"], "ono", save=(file := tmp_path / "match.json"))
    saved = json.loads(file.read_bytes())
    cut_short = saved | {"events": saved["events"][:3]}

    opened = ok(api.post("/replays", content=file.read_bytes()))

    assert (opened["verdict"]["valid"], opened["verdict"]["events"]) == (False, end["version"])
    assert "unsigned" in opened["verdict"]["failure"]["reason"] and opened["steps"]
    assert "the service" not in " ".join(opened["verdict"]["checked"])
    assert verify(reading.of_document(cut_short)).failure.check == "ending"
    assert len(list(decisions(file))) == end["turn_id"] - 1
    with pytest.raises(Unreadable, match="unsigned"):
        list(decisions(file, keys=["00" * 32]))


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (None, "returned None, which is not a move"),
        (0, "returned 0"),
        ({"card": "wild"}, "not a move"),
        ({"type": "challenge"}, "Only an unpaid Wild Draw Four"),
        ({"type": "resign"}, "illegal move"),
        ({"type": "play", "card": "nonsense"}, "illegal move"),
        ({"type": "play", "card": ["wild"]}, "illegal move"),
    ],
)
def test_a_bad_answer_is_reported_with_the_seed_and_the_view(answer, reason):
    with pytest.raises(BotFailed, match=reason) as raised:
        play([lambda view: answer, "smart"], "ono", seed=SEED)

    assert (raised.value.seed, raised.value.seat, raised.value.view["turn"]) == (SEED, 0, 0)


def test_a_field_that_a_move_does_not_need_is_ignored_as_on_the_service():
    def wordy(view):
        return {"colour": "gold", "target": 1} | first(view)

    assert (
        play([wordy] * 2, "ono", seed=SEED)["version"]
        == play([first] * 2, "ono", seed=SEED)["version"]
    )


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ({"bots": [first, "genius"]}, ImpossibleSetup, "no bot level genius"),
        ({"bots": [first, None]}, TypeError, "A bot is a function"),
        ({"bots": [first]}, ImpossibleSetup, "2 to 4 seats"),
        ({"seed": 7}, ValueError, "64 hex digits"),
        ({"options": {"stack": True}}, ImpossibleSetup, "no option stack"),
    ],
)
def test_a_mistake_is_named(given, error, cause):
    with pytest.raises(error, match=cause):
        play(**{"bots": [first, first]} | given)


def test_playing_needs_neither_django_nor_the_rl_extra():
    program = (
        "import sys; sys.modules.update(django=None, numpy=None, pettingzoo=None)\n"
        "from bots_worker.offline import env, play\n"
        "print(play([lambda view: view['legal'][0], 'expert'], 'ono')['status']); env()"
    )
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env={})

    assert ran.stdout == "finished\n" and "needs the extra `rl`" in ran.stderr


def test_each_folders_bot_gets_the_modules_of_its_own_folder(tmp_path, monkeypatch):
    for version in ("old", "new"):
        (parts := tmp_path / version / "bot_parts").mkdir(parents=True)
        (parts / "plan.py").write_text(f"NAME = {version!r}")
        for name in ("my_bot", "other_bot", "time"):
            source = "from bot_parts import plan\ndef bot(view): return plan.NAME"
            (tmp_path / version / f"{name}.py").write_text(source)
    monkeypatch.chdir(tmp_path / "new")
    monkeypatch.setattr(sys, "path", [*sys.path])
    names = ("my_bot:bot", "../old/my_bot.py:bot", "other_bot:bot", "../old/other_bot.py:bot")

    with patch.dict(sys.modules):
        plans = [loading.entrant.__wrapped__(name)(None) for name in names]
        for taken in ("time:bot", "time.py:bot"):
            with pytest.raises(loading.NoSuchBot, match="name of another module"):
                loading.entrant(taken)

    assert plans == ["new", "old", "new", "old"]


def test_a_shuffle_sorts_by_the_standard_librarys_hmac():
    seed = bytes(range(32))
    keys = [keyed_hash(seed, b"shuffle:3:1:%d" % index) for index in range(108)]

    assert list(shuffled(keys, seed, 3, 1)) == sorted(keys)


# PettingZoo advises plain arrays, but its own card games have masks in a dict too.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize(
    "rules",
    [
        *((name, 2, {}) for name in RULESETS),
        ("scuffed", 6, EVERY_SWITCH | {"force_play": True, "draw_to_play": True}),
        *(arena.random_rules(Random(number)) for number in range(4)),
    ],
)
def test_the_environment_passes_pettingzoos_own_tests(rules):
    api_test(env(*rules), num_cycles=100)
    seed_test(lambda: env(*rules), num_cycles=100)


@pytest.mark.parametrize("number", range(20))
def test_the_environment_shows_and_offers_just_what_a_view_does(number):
    chance = Random(number)
    ruleset, seats, options = arena.random_rules(chance)
    options["target_score"] = min(options["target_score"], 50)
    aec, rewards = env(ruleset, seats, options), {}
    aec.reset(seed=number)
    state = start(Setup.of(ruleset, [None] * seats, options), Random(number).randbytes(32)).state

    for agent in aec.agent_iter():
        seen, rewards[agent], has_ended, _cut_short, _info = aec.last()
        view = table(state, aec.possible_agents.index(agent))
        expected, allowed = encoding.observation_of(view), np.flatnonzero(seen["action_mask"])
        moves = [encoding.move_of(view, action) for action in allowed]
        may_wait = [{"type": "wait"}] * (view["turn"] not in (None, view["seat"]))
        assert np.array_equal(seen["observation"], expected["observation"])
        assert sorted(moves, key=str) == sorted(view["legal"] + may_wait, key=str)
        if has_ended:
            aec.step(None)
            continue
        aec.step(action := chance.choice(allowed))
        if (move := Move(**encoding.move_of(view, action))) != encoding.WAIT:
            state = decide(state, Command(view["seat"], move, call=True)).state

    assert [rewards[agent] for agent in aec.possible_agents] == [
        1 if seat in state.winners else -1 for seat in range(seats)
    ]


def test_a_copy_of_the_environment_plays_on_as_the_original_does():
    aec, waits = env("final_card", 4, {"jump_in": True, "target_score": 0}), 0
    aec.reset(seed=1)
    twin, wait = deepcopy(aec), encoding.actions(4, 0).index(encoding.WAIT)

    for agent in aec.agent_iter():
        seen, _reward, has_ended, *_rest = aec.last()
        assert np.array_equal(twin.last()[0]["observation"], seen["observation"])
        assert twin.agent_selection == agent
        mask = seen["action_mask"]
        action = None if has_ended else wait if mask[wait] else mask.argmax()
        waits += action == wait
        aec.step(action)
        twin.step(action)

    assert waits


def test_the_environment_refuses_a_masked_action_and_changes_nothing():
    aec = env("ono")
    with pytest.raises(RuntimeError, match="reset"):
        aec.step(0)
    aec.reset(seed=1)
    before = aec.last()[0]

    for action in (int(before["action_mask"].argmin()), -1, 999, None):
        with pytest.raises(ValueError, match="may do one of"):
            aec.step(action)

    assert np.array_equal(aec.last()[0]["observation"], before["observation"])
