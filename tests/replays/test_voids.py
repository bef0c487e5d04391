"""Whatever checks a match also says whether it was voided."""

import json
from io import StringIO
from uuid import uuid4

import pytest
from django.core.management import call_command

from finalcard.matches import playing
from tests.records.tables import finish, id_of, table
from tests.support.client import ok


def exported(player, match):
    return player.read(f"/matches/{match['id']}/export")


def test_a_void_after_the_end_shows_in_every_verdict_though_one_was_kept(ada):
    finish(match := table(ada, None))
    file = exported(ada, match)

    def said():
        replayed = ok(ada.post("/replays", json=file))
        verdicts = [
            ada.read(f"/matches/{match['id']}/verification"),
            ok(ada.post("/verify", json=file)),
            replayed["verdict"],
        ]
        assert all(verdict["valid"] for verdict in verdicts)
        views = [step["changes"] for step in replayed["steps"] if "voided" in step["changes"]]
        return [shown["voided"] for shown in (*verdicts, views[-1])]

    assert said() == [False] * 4
    playing.void(id_of(match))
    assert said() == [True] * 4
    assert exported(ada, match) == file


@pytest.mark.parametrize("other", [{"match": str(uuid4())}, {"match": "x"}, {"seed": "ab" * 32}])
def test_nothing_is_claimed_of_a_match_from_elsewhere(ada, other):
    finish(match := table(ada, None))
    playing.void(id_of(match))

    assert ok(ada.post("/verify", json=exported(ada, match) | other))["voided"] is None


@pytest.mark.parametrize(("ended", "words"), [(True, "cannot show"), (False, "has no winner")])
def test_verify_says_what_a_file_can_tell_of_a_void(ada, tmp_path, ended, words):
    match = table(ada, None)
    if ended:
        finish(match)
    playing.void(id_of(match))
    (path := tmp_path / "match.json").write_text(json.dumps(exported(ada, match)))

    call_command("verify", path, stdout=(said := StringIO()))

    assert words in said.getvalue()
