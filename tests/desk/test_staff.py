"""Each kind of staff can do its own work, and no more."""

import re

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.urls import URLResolver, get_resolver

from desk.apps import APPS_GROUP, GROUP
from desk.models import Act, Batch, Case
from desk.shared.freshness import Subject
from finalcard.integrations import registry
from finalcard.matches.models import Match
from finalcard.players.models import Player, Sanction
from tests.desk.cases import dispute_page, match_page, player_page, raise_dispute, report
from tests.desk.conftest import Desk
from tests.records.tables import finish, id_of, sign_up, table

ONLY_A_SUPERUSER = "only a superuser"
KINDS = ("nobody", "a player", "staff", "moderator", "app manager", "superuser")
# Who may use an address, by the start of its name. One that is not here fails the test.
ALLOWED = {
    ("login",): KINDS,
    ("index", "logout", "password_change", "jsi18n", "second_factor"): KINDS[2:],
    ("desk_", "cheating_"): ("moderator", "superuser"),
    ("players_app_",): ("app manager", "superuser"),
    ("auth_",): ("superuser",),
}
# Django's own, which only lead on to the others.
PASSING = ("app_list", "autocomplete", "view_on_site")


@pytest.fixture(autouse=True)
def never_stale(monkeypatch):
    """A page that hides its form gives no version, and that must not be all that stops the act."""
    monkeypatch.setattr(Subject, "require", lambda _subject, _seen: None)


def addresses(patterns=None, prefix="/"):
    for each in patterns or get_resolver().url_patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            yield from addresses(each.url_patterns, route)
        elif route.startswith("/admin/") and each.name and each.name not in PASSING:
            yield each.name, route


def user_of_kind(kind, name=None):
    user = User.objects.create_user(
        name or kind.replace(" ", "-"), is_staff=kind in KINDS[2:], is_superuser=kind == "superuser"
    )
    group = {"moderator": GROUP, "app manager": APPS_GROUP}.get(kind)
    user.groups.set(Group.objects.filter(name=group))
    return user


def playing_staff(api, name, **rights):
    player = sign_up(api, name)
    User.objects.filter(username=name).update(**rights)
    return player


def test_every_address_admits_only_its_own_kind_of_staff(ada, desk):
    match = ada.start()
    dispute = raise_dispute(ada, match, 1)
    batch = Batch.objects.create(
        outcome="voided", player_id=id_of(ada), matches=[], staff=desk.user, staff_name="judge"
    )
    ids = {
        "case": dispute["id"],
        "dispute": dispute["id"],
        "auditedplayer": id_of(ada),
        "auditedmatch": match["id"],
        "batch": batch.id,
        "app": registry.create_app("Bot")[0].pk,
        "user": desk.user.id,
        "group": Group.objects.get(name=GROUP).id,
    }
    users = {kind: user_of_kind(kind) for kind in KINDS[1:]}
    found, wrong = sorted(addresses(), key=lambda each: each[0] == "logout"), []
    assert len(found) > 30

    for kind in KINDS:
        client = Desk(users[kind]) if kind in users else Client()
        for name, route in found:
            [allowed] = [who for starts, who in ALLOWED.items() if name.startswith(starts)]
            path = re.sub("<[^>]+>", str(ids.get(route.split("/")[3 % route.count("/")])), route)
            for method in (client.get, client.post)[name == "logout" :]:
                if method == client.post and kind in allowed and name.endswith("_delete"):
                    continue
                answer = method(path)
                to_login = answer.get("Location", "").startswith("/admin/login/")
                is_refused = answer.status_code == 403 or to_login
                if name == "logout":
                    is_refused = answer.status_code != 200
                if is_refused == (kind in allowed) or answer.status_code in (404, 500):
                    wrong.append((kind, method.__name__, path, answer.status_code))

    assert wrong == []


def test_the_desk_offers_only_the_pages_that_will_open(db):
    app, _key = registry.create_app("Bot")
    player, _is_new = registry.ensure_player(app.pk, "ada", "Ada", "test")
    pages = {
        "moderator": f"/admin/desk/auditedplayer/{player.id}/",
        "app manager": f"/admin/players/app/{app.pk}/",
    }
    for kind, page in pages.items():
        desk = Desk(user_of_kind(kind))
        links = set(re.findall('href="(/admin/[^"]*)"', desk.read(page) + desk.read("/admin/")))
        assert len(links) > 3 and {desk.get(link).status_code for link in links} == {200}


@pytest.mark.parametrize("rights", [{"is_superuser": True}, {"is_staff": True}])
def test_only_a_superuser_acts_on_staff_or_picks_out_their_matches(api, ada, desk, rights):
    owner = playing_staff(api, "Owner", **rights)
    finish(match := table(owner, ada))
    case = dispute_page(report(ada, player=str(id_of(owner))))

    assert ONLY_A_SUPERUSER in desk.read(player_page(owner))
    for page in (player_page(owner), case):
        for kind in ("banned", "muted", "name_reset"):
            desk.act(page, kind, status=403)
    desk.send(f"{player_page(owner)}void/", "batch", 403, match=match["id"], reason="No.")
    by_rival = desk.send(f"{player_page(ada)}void/", "batch", match=match["id"], reason="No.")
    assert ONLY_A_SUPERUSER in by_rival and ONLY_A_SUPERUSER in desk.read(match_page(match))
    desk.send(match_page(match), "case", 403, reason="To void it.")
    assert not Act.objects.exists() and not Batch.objects.exists()

    # Nobody else could answer a complaint about the only superuser, or about their match.
    desk.rule(case, "dismissed", status=200 if "is_superuser" in rights else 403)
    desk.rule(dispute_page(raise_dispute(ada, match, 1)), "voided")
    assert Match.objects.get().voided

    Desk(user_of_kind("superuser")).act(player_page(owner), "banned")
    desk.act(player_page(owner), "unbanned", status=403)
    assert Sanction.objects.get().player_id == id_of(owner)


def test_a_moderator_cannot_undo_what_a_superuser_did_to_a_colleagues_match(api, ada, desk):
    finish(match := table(playing_staff(api, "Colleague", is_staff=True), ada))
    boss = Desk(user_of_kind("superuser"))
    batch = boss.batch(f"{player_page(ada)}void/", match=match["id"])

    desk.rule(Case.objects.get().get_absolute_url(), "reinstate", status=403)
    desk.send(batch, "batch", reason="Undone.")

    assert Match.objects.get().voided and Batch.objects.count() == 1


def test_a_moderator_cannot_ban_somebody_they_are_playing(api, ada, desk):
    judge = api.guest()
    Player.objects.filter(id=id_of(judge)).update(user=desk.user)
    match = table(judge, ada)

    desk.act(player_page(ada), "banned", status=403)
    finish(match)
    desk.act(player_page(ada), "banned")

    assert Sanction.objects.count() == 1


def test_an_app_cannot_be_stopped_by_banning_it(ada, desk):
    app, _key = registry.create_app("Bot")
    case = Case.objects.create(kind="player", player=app.owner, name="Bot")

    desk.act(case.get_absolute_url(), "banned", status=403)

    assert not Sanction.objects.exists()


def test_the_right_to_change_users_gives_no_other_right(api, desk):
    desk.user.user_permissions.set(Permission.objects.filter(content_type__app_label="auth"))
    owner, group = user_of_kind("superuser"), Group.objects.get(name=GROUP)
    sign_up(api, "Ada")
    ada, users = User.objects.get(username="Ada"), "/admin/auth/user/"
    raised = {"is_staff": "on", "is_superuser": "on", "groups": group.id, "is_active": "on"}
    raised |= {"date_joined_0": "2030-01-01", "date_joined_1": "12:00"}

    for user in (owner, desk.user):
        desk.read(f"{users}{user.id}/change/", 403, username="Other", **raised)
        desk.read(f"{users}{user.id}/password/", 403, password1="x" * 20, password2="x" * 20)
        desk.read(f"{users}{user.id}/delete/", 403, post="yes")
        desk.read(users, 403, action="delete_selected", _selected_action=user.id, post="yes")
    for page in ("add/", f"{group.id}/change/", f"{group.id}/delete/"):
        desk.read(f"/admin/auth/group/{page}", 403, name="Mine", post="yes")
    desk.read(f"{users}{ada.id}/change/", username="Lovelace", **raised)

    ada.refresh_from_db()
    assert (ada.username, ada.is_staff, ada.is_superuser) == ("Lovelace", False, False)
    assert not ada.groups.exists()
