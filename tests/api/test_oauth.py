"""Sign in with Final Card. Authlib is the client, and oauthlib the server."""

import logging
from datetime import timedelta
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from authlib.integrations.requests_client import OAuth2Session
from authlib.oauth2.rfc8414 import AuthorizationServerMetadata

from finalcard.accounts import oauth
from finalcard.accounts.models import AuthorizationCode
from finalcard.common import clock
from finalcard.players import accounts
from finalcard.players.models import BAN, Sanction
from tests.support.apps import AppApi
from tests.support.client import Api, ok, problem
from tests.support.matches import at_once

HERE, METADATA = "http://localhost", "/.well-known/oauth-authorization-server"
# The pair in appendix B of RFC 7636.
VERIFIER = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
CHALLENGE = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
CLIENT = {"client_id": "Pocket", "redirect_uri": "http://127.0.0.1:5000/done"}
ASKED = CLIENT | {
    "response_type": "code",
    "scope": "play",
    "state": "a b&c",
    "code_challenge": CHALLENGE,
    "code_challenge_method": "S256",
}


def encoded(fields):
    return urlencode({name: value for name, value in fields.items() if value is not None}, True)


def told(url):
    return dict(parse_qsl(urlsplit(url).query))


def consent(person, **changes):
    return person.post("/oauth/consents", json={"query": encoded(ASKED | changes)})


def code_from(person, **changes):
    return told(ok(consent(person, **changes), 201)["url"])["code"]


def exchange(code, headers=None, **changes):
    form = CLIENT | {"grant_type": "authorization_code", "code": code, "code_verifier": VERIFIER}
    return Api().post("/oauth/token", content=encoded(form | changes), headers=headers)


def refused(response):
    return ok(response, 400)["error"]


@pytest.mark.parametrize(
    ("redirect", "destination"),
    [
        ("http://127.0.0.1:49152/done", "127.0.0.1:49152"),
        ("http://[::1]:61023/done?from=desk", "[::1]:61023"),
        ("http://localhost", "localhost"),
        ("com.example.pocket:/done", "com.example.pocket"),
        ("com.example.pocket://done", "com.example.pocket"),
        ("https://Pocket.example/@home/done?a=b%20c", "pocket.example"),
    ],
)
def test_another_library_signs_in_from_the_metadata_alone(live_api, redirect, destination):
    ada, api = live_api.guest(), f"{live_api.url}/api/v1"
    server = ok(live_api.get(live_api.url + METADATA))
    client = OAuth2Session(
        "Pocket", scope="play", redirect_uri=redirect, code_challenge_method="S256"
    )
    client.trust_env = False
    url, state = client.create_authorization_url(
        server["authorization_endpoint"], code_verifier=VERIFIER
    )
    page, query = live_api.get(url), {"query": urlsplit(url).query}
    shown = ok(live_api.post("/oauth/requests", json=query))
    back = ok(ada.post("/oauth/consents", json=query), 201)["url"]

    client.fetch_token(
        server["token_endpoint"], authorization_response=back, state=state, code_verifier=VERIFIER
    )

    assert (page.status_code, page.headers["X-Frame-Options"]) == (200, "DENY")
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert shown["destination"] == destination
    assert back.startswith(redirect.split("?")[0] + "?")
    assert told(back).items() >= (told(redirect) | {"iss": server["issuer"]}).items()
    assert ok(client.get(f"{api}/me"))["id"] == ada.player["id"]
    ok(client.post(f"{api}/matches"), 201)
    problem(client.delete(f"{api}/me"), 403, "forbidden")
    held = ada.read("/tokens")["results"][0]
    assert (held["name"], held["scope"]) == (f"{destination} (Pocket)", "play")
    ada.delete(f"/tokens/{held['id']}")
    problem(client.get(f"{api}/me"), 401, "unauthenticated")


@pytest.mark.parametrize(("scope", "plays"), [(None, 403), ("read", 403), ("read play", 201)])
def test_a_token_has_the_scope_that_was_shown(ada, scope, plays):
    code = code_from(ada, scope=scope, scopes="full", user="x")

    answer = exchange(code, scope="play", scopes="play")

    assert answer.json().keys() == {"access_token", "token_type", "scope"}
    assert (answer.json()["scope"], answer.headers["Cache-Control"]) == (
        scope or "read",
        "no-store",
    )
    assert Api(token=answer.json()["access_token"]).post("/matches").status_code == plays


def test_behind_a_proxy_the_issuer_is_the_public_address_and_any_origin_may_ask(ada, settings):
    settings.ALLOWED_HOSTS = ["cards.example", "localhost"]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    origin = {"Origin": "https://pocket.example"}
    ada.headers.update({"Host": "cards.example", "X-Forwarded-Proto": "https", **origin})

    found, back = ada.get(HERE + METADATA), told(ok(consent(ada), 201)["url"])

    AuthorizationServerMetadata(found.json()).validate()
    assert found.json()["issuer"] == back["iss"] == "https://cards.example"
    for answer in (found, exchange("wrong", origin), exchange(back["code"], origin)):
        assert answer.headers["Access-Control-Allow-Origin"] == "*"


UNSAFE = (
    *(None, "/done", "//pocket.example", "pocket:/done", "https:pocket.example", "https://"),
    *("javascript:alert(1)", "JavaScript://a.b/%0aalert(1)", "data:text/html,x", "file:///etc"),
    *(" javascript:/a.b", "blob:https://a.example/1", "intent://a.b/", "urn:ietf:wg:oauth:2.0:oob"),
    *("http://pocket.example", "http://127.0.0.1.pocket.example/", "http://localhost@a.example"),
    *("https://a.example/#", "com.a.b:/done#x", "https://good.example@bad.example/"),
    *("https://bad.example\\.good.example", "https://аpple.example", "https://a%2eb.example"),
    *("https://a.example/\n", "https://a.example:65536", f"https://a.example/{'a' * 1000}"),
)
UNSOUND = [
    *(("redirect_uri", uri) for uri in (*UNSAFE, ["https://a.example", "https://b.example"])),
    *(("response_type", kind) for kind in (None, "token", "code token", "none")),
    *(("client_id", name) for name in (None, "a" * 101, "a\u202eb", "a\x00")),
    *(("code_challenge", challenge) for challenge in (None, "short", CHALLENGE + "=")),
    *(("code_challenge_method", method) for method in (None, "plain")),
    *(("scope", scope) for scope in ("full", "play app", "acting", "grant")),
    ("state", ["one", "two"]),
]


def test_an_unsound_request_is_explained_and_never_redirected(ada):
    for name, value in UNSOUND:
        page = ada.get(f"{HERE}/oauth/authorize?{encoded(ASKED | {name: value})}")

        assert (page.status_code, page.headers.get("Location")) == (400, None), value
        assert name in page.text.split("needs to know this:")[1], value
        problem(consent(ada, **{name: value}), 400, "invalid")


def test_a_no_goes_back_with_the_state_and_the_issuer(api):
    shown = ok(api.post("/oauth/requests", json={"query": encoded(ASKED)}))

    assert told(shown["deny_url"]) == {"error": "access_denied", "state": "a b&c", "iss": HERE}


MISMATCHES = [
    ({"code_verifier": VERIFIER[::-1]}, "invalid_grant"),
    ({"code_verifier": CHALLENGE, "code_challenge_method": "plain"}, "invalid_grant"),
    ({"code_verifier": None}, "invalid_request"),
    ({"client_id": "Other"}, "invalid_grant"),
    ({"client_id": "\x00"}, "invalid_grant"),
    ({"client_id": None}, "invalid_request"),
    ({"redirect_uri": "http://127.0.0.1:5001/done"}, "invalid_grant"),
    ({"redirect_uri": "http://127.0.0.1:5000/done/"}, "invalid_grant"),
    ({"redirect_uri": None}, "invalid_request"),
    ({"grant_type": "password"}, "unsupported_grant_type"),
    ({"grant_type": "openid"}, "unauthorized_client"),
]


def test_a_code_works_once_and_only_a_sound_repeat_revokes_its_token(ada):
    code = code_from(ada)

    def mismatches_are_refused():
        found = [refused(exchange(code, **changes)) for changes, _error in MISMATCHES]
        assert found == [error for _changes, error in MISMATCHES]

    mismatches_are_refused()
    client = Api(token=ok(exchange(code))["access_token"])
    mismatches_are_refused()
    client.read("/me")

    with clock.stopped_at(clock.now() + timedelta(hours=1)):
        oauth.forget_old()
        assert refused(exchange(code)) == refused(exchange(code)) == "invalid_grant"

    problem(client.get("/me"), 401, "unauthenticated")


def test_of_two_uses_at_once_one_fails(transactional_db):
    code = code_from(Api().guest())

    answers = at_once(*[lambda: exchange(code).status_code] * 2)

    assert sorted(answers) == [200, 400]


def test_a_client_may_name_itself_in_a_basic_header(ada):
    ok(exchange(code_from(ada), {"Authorization": "Basic UG9ja2V0Og=="}, client_id=None))


@pytest.mark.parametrize(
    "body", [b"", b"\xff\x00%zz=&=", b'{"code": "x"}', b"a=b&" * 15_000], ids=len
)
def test_a_body_that_is_no_token_request_is_a_400(api, body):
    assert refused(api.post("/oauth/token", content=body)) == "unsupported_grant_type"


def test_a_code_dies_with_age_a_ban_or_the_device_that_gave_it(ada):
    code = code_from(ada)
    with clock.stopped_at(clock.now() + oauth.CODE_LASTS + timedelta(seconds=1)):
        assert refused(exchange(code)) == "invalid_grant"
    ban = Sanction.objects.create(player_id=ada.player["id"], kind=BAN, reason="Spam")
    assert refused(exchange(code)) == "invalid_grant"
    problem(consent(ada), 403, "banned")
    ban.delete()
    ada.delete("/tokens/current")
    assert refused(exchange(code)) == "invalid_grant"


def test_only_a_persons_own_device_consents(api, ada, monkeypatch):
    scoped = Api(token=ok(exchange(code_from(ada)))["access_token"])
    app = AppApi.create()

    problem(consent(api), 401, "unauthenticated")
    for other in (scoped, app, app.acting_for("cy")):
        problem(consent(other), 403, "forbidden")
    monkeypatch.setattr(accounts, "MAX_TOKENS", 1)
    problem(consent(ada), 409, "too_many_tokens")


def test_no_code_is_logged_or_stored(ada, caplog):
    caplog.set_level(logging.DEBUG)

    code = code_from(ada)
    token = ok(exchange(code))["access_token"]

    stored = [bytes(AuthorizationCode.objects.get().digest), ada.read("/me/data")]
    assert [secret for secret in (code, token) if secret in f"{caplog.text} {stored}"] == []
