"""`verify_all` and the desk's pages, on sound matches and on damaged ones."""

import json
import threading
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from desk.matches import auditing
from finalcard.matches import playing, signing
from finalcard.matches.models import Event, Keyframe, Match
from replays import export, verify
from tests.desk import cases
from tests.support.client import BOT
from tests.support.matches import tampering, work

EVENT = "matches_event"
ALTERED = "does not match its hash"
DAMAGE = {
    "a card": (
        f"UPDATE {EVENT} SET body = replace(body, 'gold', 'ocean') WHERE seq = 7",
        7,
        ALTERED,
    ),
    "spacing": (f"UPDATE {EVENT} SET body = body || ' ' WHERE seq = 7", 7, ALTERED),
    "a hash": (f"UPDATE {EVENT} SET hash = 'x' WHERE seq = 7", 7, ALTERED),
    "not JSON": (f"UPDATE {EVENT} SET body = '{{' WHERE seq = 7", 7, "is not an event"),
    "a list": (f"UPDATE {EVENT} SET body = '[1]' WHERE seq = 2", 2, "is not an event"),
    "a gap": (f"DELETE FROM {EVENT} WHERE seq = 8", 8, "It is missing."),
    "renumbered": (f"UPDATE {EVENT} SET seq = seq + 100 WHERE seq >= 9", 9, "numbered 109"),
    "cut at a command": (f"DELETE FROM {EVENT} WHERE seq >= 7", 7, "cut short"),
    "cut in the deal": (f"DELETE FROM {EVENT} WHERE seq >= 2", 2, "cut short"),
    "emptied": (f"DELETE FROM {EVENT}", 1, "cut short"),
    "the seed": ("UPDATE matches_match SET seed = 'x'", 1, ALTERED),
}


def verify_all():
    """Whether it passed, and what it printed."""
    out = StringIO()
    try:
        call_command("verify_all", stdout=out)
    except CommandError:
        return False, out.getvalue()
    return True, out.getvalue()


def tamper(sql):
    with tampering() as cursor:
        cursor.execute(sql)


@pytest.fixture
def long_match(ada):
    match = ada.start(seats=[BOT] * 4, options={"target_score": 200}, seed="07" * 32)
    work(match)
    assert Keyframe.objects.exists()
    return match


@pytest.mark.parametrize("ended", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_reported_at_its_event(ada, desk, damage, ended):
    sql, seq, reason = DAMAGE[damage]
    match = cases.two_cards_left(ada)
    dispute = cases.raise_dispute(ada, match, 10)
    if ended:
        playing.void(match["id"])
    tamper(sql)
    passed, printed = verify_all()
    assert not passed and f"{match['id']}  Event {seq}: " in printed and reason in printed
    for page in (cases.match_page(match), cases.dispute_page(dispute)):
        text = desk.read(page, look=1)
        assert f"Verification fails at event {seq}<" in text and reason in text


def test_sound_matches_pass_and_each_wrong_cache_is_named(ada, long_match):
    running = cases.two_cards_left(ada)
    passed, printed = verify_all()
    assert passed and f"Checked 2 matches and {Event.objects.count():,} events." in printed
    tamper(
        f"""
        UPDATE matches_snapshot SET position = (SELECT position FROM matches_keyframe LIMIT 1)
            WHERE match_id = '{long_match["id"]}';
        UPDATE matches_keyframe SET position = 'junk' WHERE version = 200;
        UPDATE matches_match SET practice = false WHERE id = '{running["id"]}';
        DELETE FROM matches_snapshot WHERE match_id = '{running["id"]}'
        """
    )
    passed, printed = verify_all()
    assert not passed
    assert printed.splitlines()[:-1] == [
        f"{long_match['id']}  The snapshot differs from the log.",
        f"{long_match['id']}  The keyframe at event 200 differs from the log.",
        f"{running['id']}  The snapshot is missing.",
        f"{running['id']}  The match's `practice` column differs from the log.",
    ]
    call_command("rebuild", stdout=StringIO())
    assert verify_all()[0]


def test_a_removed_signature_or_match_is_reported(ada):
    playing.void(ada.start()["id"])
    tamper("UPDATE matches_match SET signature = NULL")
    assert "it is not signed" in verify_all()[1]
    tamper("DELETE FROM matches_seat; DELETE FROM matches_match")
    assert "own row is missing" in verify_all()[1]


def test_every_event_of_a_match_has_a_page_with_its_rule(ada, desk):
    rules = dict.fromkeys(("stacking", "challenge", "jump_in", "seven_zero", "teams"), True)
    match = ada.start(seats=[BOT] * 4, options={"target_score": 0, **rules}, seed="07" * 32)
    work(match)
    kinds = {
        json.loads(body)["type"]: seq for seq, body in Event.objects.values_list("seq", "body")
    }
    assert len(kinds) > 12
    for seq in kinds.values():
        text = desk.read(f"{cases.match_page(match)}?at={seq}")
        rule = text.partition(f"The rule behind event {seq}<")[2].partition("</section>")[0]
        assert '<p class="muted">' in rule


@pytest.mark.django_db(transaction=True)
def test_a_match_being_played_raises_no_alarm(ada):
    def play():
        work(match)
        connection.close()

    match = ada.start(seats=[BOT] * 4, options={"target_score": 300}, seed="07" * 32)
    worker, seen = threading.Thread(target=play), set()
    worker.start()
    while worker.is_alive():
        audit = auditing.audit(Match.objects.get().id, signing.keyring().public_keys)
        seen.add((len(audit.verdict.entries), *audit.faults))
    assert len(seen) > 1 and all(len(found) == 1 for found in seen), seen


def test_rotating_the_key_keeps_old_matches_verifiable(ada, settings, tmp_path):
    key_file = tmp_path / "key.json"
    key_file.write_text(json.dumps({"current": "11" * 32, "retired": []}))
    settings.SIGNING_KEY, settings.KEY_FILE = "", str(key_file)
    matches = []
    for _ in range(2):
        matches.append(ada.start())
        playing.void(matches[-1]["id"])
        call_command("rotate_key", stdout=StringIO())
    keys = signing.keyring().public_keys
    exports = [export.read(export.written(match["id"])) for match in matches]
    assert [one.public_key.hex() for one in exports] == [keys[2], keys[1]]
    assert not any(verify.verify(one, keys).failure for one in exports)
    assert key_file.stat().st_mode & 0o777 == 0o600 and "11" * 32 not in key_file.read_text()
    assert verify_all()[0]

    key_file.write_text(json.dumps({"current": "22" * 32, "retired": []}))
    assert verify_all()[1].count("is not trusted") == 2


def test_a_key_that_cannot_be_rotated_is_left_alone(settings, tmp_path):
    retired = ",".join(signing.keyring().public_keys)
    with pytest.raises(CommandError, match=f"FINALCARD_RETIRED_KEYS={retired}"):
        call_command("rotate_key")
    key_file = tmp_path / "key.json"
    key_file.write_text("{")
    settings.SIGNING_KEY, settings.KEY_FILE = "", str(key_file)
    with pytest.raises(CommandError, match="nothing was changed"):
        call_command("rotate_key")
    assert key_file.read_text() == "{"
