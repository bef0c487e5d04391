"""What the viewer reads: a match as changes, its verdict, and the replay of an uploaded file."""

import json

import pytest

from api.replays import routes as replays
from finalcard.matches.models import Match
from finalcard.players.models import Answer
from replays import verify
from tests.records.tables import finish
from tests.support.client import ok, problem
from tests.support.matches import tampering
from tests.support.replays import assert_shape, eventful_match


@pytest.fixture
def ended(ada, duel):
    finish(duel)
    return duel


def results(client, path):
    found = []
    while path:
        page = ok(client.get(path))
        found, path = found + page["results"], page["next"]
    return found


def frames_of(steps):
    view = {}
    for step in steps:
        changes = dict(step["changes"])
        if view and "seats" in changes:
            pairs = zip(changes["seats"], view["seats"], strict=True)
            changes["seats"] = [seat or was for seat, was in pairs]
        view = view | changes
        yield {"event": step["event"], "view": view}


def test_the_changes_add_up_to_the_whole_frames_across_pages(api, ada, monkeypatch):
    match = f"/matches/{eventful_match(ada, api.guest('Sam'))['id']}"
    monkeypatch.setattr(replays, "STEPS_PER_PAGE", 101)
    for seat in ("all", "1", "none"):
        steps = results(ada, f"{match}/timeline?seat={seat}")
        frames = results(ada, f"{match}/replay?from=1&seat={seat}")
        assert len(frames) > 303
        assert list(frames_of(steps)) == frames
        assert steps[101]["changes"] == frames[101]["view"]
        assert len(json.dumps(steps)) < len(json.dumps(frames)) / 2
    assert ada.read(f"{match}/timeline", after=len(frames)) == {"results": [], "next": None}


def test_a_running_match_has_a_timeline_only_as_far_as_one_may_see(api, ada, duel):
    path = f"/matches/{duel['id']}"
    own = list(frames_of(results(ada, f"{path}/timeline")))
    assert own[-1]["view"] == ada.view(duel)
    assert "crimson" not in json.dumps(own)  # the rival's whole hand
    assert "skip" not in json.dumps(results(api, f"{path}/timeline"))
    problem(ada.get(f"{path}/timeline?seat=1"), 403, "not_your_seat")
    problem(ada.get(f"{path}/timeline?seat=all"), 403, "forbidden")
    problem(ada.get(f"{path}/verification"), 403, "forbidden")


def test_todays_daily_match_has_no_timeline_for_others_and_no_verdict(api, ada):
    path = f"/matches/{ok(ada.post('/daily/today/matches'), 201)['id']}"
    problem(api.get(f"{path}/timeline"), 403, "sealed")
    problem(ada.get(f"{path}/verification"), 403, "sealed")


def test_a_verdict_is_kept_until_the_log_changes(api, ended, monkeypatch):
    path, checks, check = f"/matches/{ended['id']}", [], verify.verify
    of_export = ok(api.post("/verify", content=api.get(f"{path}/export").content))
    monkeypatch.setattr(verify, "verify", lambda *given: checks.append(1) or check(*given))

    assert of_export["valid"]
    assert [api.read(f"{path}/verification") for _ in range(2)] == [of_export] * 2
    assert len(checks) == 1

    with tampering() as cursor:
        cursor.execute(
            "UPDATE matches_event SET body = replace(body, '\"v\":1', '\"v\":2') WHERE seq = 5"
        )
    assert api.read(f"{path}/verification")["failure"]["seq"] == 5

    with tampering() as cursor:
        cursor.execute("UPDATE matches_event SET body = '{' WHERE seq = 5")
    unreadable = api.read(f"{path}/verification")
    assert not unreadable["valid"]
    assert "not JSON" in unreadable["failure"]["reason"]
    assert_shape("Verdict", unreadable)


def test_a_file_replays_like_its_match_and_is_not_stored(api, ada, ended):
    path = f"/matches/{ended['id']}"
    indented = json.dumps(api.read(f"{path}/export"), indent=2).replace("\n", "\r\n")
    for seat, encoding in (("all", "utf-8-sig"), ("1", "utf-16"), ("none", "utf-8")):
        query = {} if seat == "all" else {"seat": seat}
        replayed = ok(api.post("/replays", params=query, content=indented.encode(encoding)))
        stored = results(api, f"{path}/replay?from=1&seat={seat}")
        for frame in stored:
            for number, shown in enumerate(frame["view"]["seats"]):
                shown |= {"name": f"Seat {number}", "player": None}
        assert replayed["verdict"]["valid"]
        assert list(frames_of(replayed["steps"])) == stored
    assert_shape("ReplayedFile", replayed)
    ok(ada.post("/replays", content=indented, headers={"Idempotency-Key": "once"}))
    assert (Match.objects.count(), Answer.objects.count()) == (1, 0)


@pytest.mark.parametrize("bad", [1, 2, 7])
def test_an_altered_file_replays_up_to_its_first_bad_event(api, ended, bad):
    export = api.read(f"/matches/{ended['id']}/export")
    export["events"][bad - 1]["data"]["v"] = 2
    replayed = ok(api.post("/replays?seat=1", json=export))
    assert replayed["verdict"]["failure"]["seq"] == bad
    assert [step["event"]["seq"] for step in replayed["steps"]] == list(range(1, bad))


def test_what_is_no_export_or_no_seat_is_named(api, ended):
    assert "not JSON" in problem(api.post("/replays", content=b"PK"), 400, "invalid")["detail"]
    export = api.read(f"/matches/{ended['id']}/export")
    refusal = problem(api.post("/replays?seat=2", json=export), 400, "invalid")
    assert refusal["errors"] == {"seat": ["This match has seats 0 to 1."]}
