"""Staff's cases, the one queue, and the chat beside a case."""

import re
from datetime import timedelta

from desk.models import Act, Case, Dispute
from desk.shared import paging
from finalcard.common import clock
from finalcard.matches import playing
from finalcard.players.models import Player
from tests.desk.cases import DECK, dispute_page, match_page, raise_dispute, report
from tests.records.tables import finish, table
from tests.support.client import BOT, HUMAN, ok
from tests.support.matches import QUICK_HAND, work
from tests.support.rooms import open_room, say, start

QUEUE = "/admin/desk/case/"


def queued(desk, query=""):
    text = desk.read(QUEUE + query)
    following = re.search(r'href="([^"]+)">Next page', text)
    titles = re.findall(r'href="/admin/desk/case/[0-9a-f-]+/[^"]*">([^<]+)', text)
    return titles + (queued(desk, following[1]) if following else [])


def test_staff_open_a_case_on_any_match_and_rule_on_it(ada, desk):
    match = ada.start()
    assert "Give your reason." in desk.send(match_page(match), "case", reason=" ")
    seen = desk.seen(match_page(match))
    for _sent_twice in range(2):
        desk.send(match_page(match), "case", reason="It looks odd.", seen=seen)
    assert "opened by staff" in desk.read(QUEUE)

    page = Case.objects.get().get_absolute_url()
    desk.rule(page, "voided", "It was odd.")
    text = desk.rule(page, "dismissed")

    assert "case voided" in text and "recorded: dismissed, and the match stays void" in text
    assert ada.view(match)["voided"] and ada.read("/me/disputes")["results"] == []
    assert list(Act.objects.order_by("id").values_list("kind", flat=True)) == [
        "case_opened",
        "voided",
        "dismissed",
    ]
    assert (queued(desk), queued(desk, "?status=dismissed")) == ([], [])


def test_one_queue_holds_every_kind_with_repeats_grouped(api, ada, desk, monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 2)
    bob, cy, match, now = api.guest("Bob"), api.guest("Cy"), ada.start(), clock.now()
    steps = [
        lambda: raise_dispute(ada, match, 1),
        lambda: report(ada, player=bob.player["id"]),
        lambda: raise_dispute(ada, match, 1, "Still waiting."),
        lambda: report(ada, player=bob.player["id"]),
        lambda: report(cy, player=bob.player["id"]),
        lambda: raise_dispute(ada, match, 2),
    ]
    for second, step in enumerate(steps):
        with clock.stopped_at(now + timedelta(seconds=second)):
            step()
    assert queued(desk) == ["Reported player: Bob", "Ada disputes event 1", "Ada disputes event 2"]
    assert "raised 2 times" in desk.read(QUEUE) and "2 reporters" in desk.read(QUEUE)

    repeat = Dispute.objects.get(reason="Still waiting.")
    first = desk.get(f"/admin/desk/dispute/{repeat.id}/").url
    assert "Still waiting." in desk.read(first)
    desk.rule(first, "upheld")
    assert [one["status"] for one in ada.read("/me/disputes")["results"]] == [
        "open",
        "upheld",
        "upheld",
    ]
    assert len(ada.read("/me/rulings")["results"]) == 1
    assert "That ruling is not open" in desk.rule(
        Case.objects.get(kind="player").get_absolute_url(), "voided"
    )


def test_a_rooms_chat_shows_once_there_is_a_case_and_stays_when_the_room_closes(api, ada, desk):
    bob = api.guest("Bob")
    room = open_room(ada, bob)
    match = start(ada, room)
    say(ada, room, "Let me <b>win</b>")
    assert "Let me" not in desk.read(match_page(match))
    page = dispute_page(raise_dispute(bob, match, 1))
    say(bob, room, "Certainly not")
    for member in (ada, bob):
        ok(member.post(f"{room}/leave"))

    for path in (page, match_page(match)):
        text = desk.get(path).content.decode()
        assert "Let me &lt;b&gt;win" in text and "Certainly not" in text


def test_staff_neither_judge_a_report_of_themselves_nor_learn_who_made_it(api, ada, desk):
    report(api.guest("Whistler"), "A telling reason.", player=ada.player["id"])
    Player.objects.filter(id=ada.player["id"]).update(user=desk.user)
    page = Case.objects.get().get_absolute_url()

    for path in (QUEUE, page):
        assert not re.search("Whistler|telling", desk.read(path))
    desk.rule(page, "dismissed", status=403)
    desk.act(page, "muted", status=403)


def test_search_takes_a_short_id_an_at_sign_and_every_meaning_of_a_day(ada, desk):
    ok(ada.post("/accounts", json={"username": "lovelace", "password": "a long while ago"}), 201)
    now = clock.now()
    with clock.stopped_at(now - timedelta(days=9)):
        ended = ada.start(seats=[HUMAN, BOT])
    with clock.stopped_at(end := now - timedelta(days=7)):
        playing.void(ended["id"])
    deal = (now - timedelta(days=3)).date()
    practice = ok(ada.post(f"/daily/{deal}/matches"), 201)

    def found(query):
        text = desk.read(f"/admin/desk/auditedmatch/?q={query}")
        return re.findall(r'auditedmatch/([0-9a-f-]+)/"', text)

    short = ended["id"][:8]
    for query in (
        short,
        f"Match {short.upper()}",
        ended["id"][:13],
        end.date(),
        f"lovelace&day={end.date()}",
    ):
        assert found(query) == [ended["id"]], query
    assert found(deal) == found(f"@lovelace&day={deal}") == [practice["id"]]
    assert "Write the day as YYYY-MM-DD" in desk.read("/admin/desk/auditedmatch/?day=01/02/2026")
    assert found("@LOVELACE") == found(ada.player["id"][:8]) == [practice["id"], ended["id"]]


def test_results_show_the_winner_and_the_score(ada, duel, desk):
    for card in QUICK_HAND:
        view = ok(ada.command(duel, "play", card=card, call=True))["view"]
    line = f"<bdi>Ada</bdi> won with {view['seats'][0]['score']}<"
    assert line in desk.read("/admin/desk/auditedmatch/")
    playing.void(duel["id"])
    assert " won with " not in desk.read("/admin/desk/auditedmatch/")


def test_whoever_resigned_is_not_called_the_winner(api, ada, desk):
    match = table(ada, api.guest("Bo"))
    ok(ada.post(f"/matches/{match['id']}/resign"))
    finish(match)

    for path in ("", f"{match['id']}/"):
        page = desk.read(f"/admin/desk/auditedmatch/{path}")
        assert "<bdi>Bo</bdi> won by forfeit" in page
        assert "<bdi>Ada</bdi>: 0, a loss, resigned" in page


def test_a_catch_by_a_bot_names_the_pace_that_was_chosen(ada, desk):
    match = ada.start(seats=[HUMAN, BOT], deck=DECK)
    for card in DECK[:6]:
        seq = ok(ada.command(match, "play", card=card))["view"]["version"]
    work(match)

    text = desk.read(dispute_page(raise_dispute(ada, match, seq)))

    assert "Ada chose the Instant pace, at which bots do not wait." in text
