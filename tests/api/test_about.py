"""The operator's contact, privacy notice and terms, in the API and on every page."""

from importlib.metadata import version
from uuid import uuid4

import pytest
from django.test import Client

from tests.desk.cases import staff_member

PRIVACY, TERMS = "https://cards.example/privacy", "https://cards.example/terms"


@pytest.fixture
def operator(settings):
    settings.CONTACT, settings.PRIVACY_URL, settings.TERMS_URL = "hi@cards.example", PRIVACY, TERMS


def test_what_is_not_given_is_null_and_not_linked(api):
    unset = dict.fromkeys(("contact", "privacy_url", "terms_url"))

    assert api.read("/about") == {"version": version("finalcard"), **unset}
    assert "operator" not in Client().get("/").text


def test_every_page_links_to_them(api, operator):
    about = api.read("/about")
    assert [*about.values()][1:] == ["hi@cards.example", PRIVACY, TERMS]
    visitor, staff = Client(enforce_csrf_checks=True), Client()
    staff.force_login(staff_member())
    public = ("/", "/replays/", f"/replays/{uuid4()}", "/api/docs", "/nowhere", "/admin/login/")
    admin = ("", "desk/case/", "second-factor/", "auth/user/", "nowhere/")

    pages = [visitor.get(path) for path in public] + [staff.get(f"/admin/{end}") for end in admin]
    pages.append(visitor.post("/admin/login/"))

    assert {page.status_code for page in pages} == {200, 403, 404}
    for page in pages:
        for url in ("mailto:hi@cards.example", PRIVACY, TERMS):
            assert f'href="{url}"' in page.text, page.request["PATH_INFO"]


@pytest.mark.parametrize(
    ("contact", "shown"),
    [
        ("https://cards.example/@ada", 'href="https://cards.example/@ada"'),
        ("Ada <hi@cards.example>", "Contact: Ada &lt;hi@cards.example&gt;"),
        ("javascript:alert(1)", "Contact: javascript:alert(1)"),
    ],
)
def test_a_contact_is_a_link_only_if_it_is_an_address(settings, contact, shown):
    settings.CONTACT = contact

    assert shown in Client().get("/").text
