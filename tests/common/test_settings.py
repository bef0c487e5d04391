"""What the settings make of the environment."""

import os
import re
import runpy
from pathlib import Path
from unittest import mock

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.http import HttpResponse
from django.middleware.security import SecurityMiddleware
from django.test import override_settings


def read(**variables):
    with mock.patch.dict(os.environ, variables, clear=True):
        return runpy.run_path("finalcard/settings.py")


@pytest.mark.parametrize("name", ["SECRET_KEY", "METRICS_TOKEN", "KEY_FILE"])
@pytest.mark.parametrize("value", ["$OTHER", "$$2b$12$abc", "${OTHER}", r"\$abc", "a#b,c"])
def test_a_value_is_read_as_it_stands(name, value):
    assert read(OTHER="another", **{f"FINALCARD_{name}": value})[name] == value


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("SECRET_KEY_FALLBACKS", '$old, "with, a comma"\n', ["$old", "with, a comma"]),
        (
            "ALLOWED_HOSTS",
            "cards.example, www.cards.example,",
            ["cards.example", "www.cards.example"],
        ),
        ("RETIRED_KEYS", "aa, bb cc", ["aa", "bb", "cc"]),
        ("METRICS_TOKEN", "from a file\r\n", "from a file"),
        ("PROXIES", " 2\r", 2),
        ("PROXIES", "", 0),
        ("HTTPS", "True", True),
        ("HTTPS", "", False),
    ],
)
def test_the_ordinary_spellings_are_understood(name, given, expected):
    assert read(**{f"FINALCARD_{name}": given})[name] == expected


@pytest.mark.parametrize(
    ("given", "is_required"),
    [
        ({}, False),
        ({"ALLOWED_HOSTS": "LocalHost,127.0.0.1"}, False),
        ({"ALLOWED_HOSTS": "localhost,cards.example"}, True),
        ({"ALLOWED_HOSTS": "*"}, True),
        ({"PROXIES": "1"}, True),
        ({"HTTPS": "on"}, True),
        ({"ALLOWED_HOSTS": "cards.example", "REQUIRE_2FA": "off"}, False),
    ],
)
def test_staff_need_a_second_factor_unless_only_this_host_is_served(given, is_required):
    settings = read(**{f"FINALCARD_{name}": value for name, value in given.items()})

    assert settings["REQUIRE_2FA"] is is_required


@pytest.mark.parametrize(
    ("chosen", "header"),
    [
        ((), "max-age=31536000"),
        (("SUBDOMAINS",), "max-age=31536000; includeSubDomains"),
        (("SUBDOMAINS", "PRELOAD"), "max-age=31536000; includeSubDomains; preload"),
    ],
)
def test_https_binds_other_hosts_only_by_choice(chosen, header, rf):
    found = read(FINALCARD_HTTPS="true", **{f"FINALCARD_HSTS_{name}": "on" for name in chosen})
    with override_settings(**{name: found[name] for name in found if name.startswith("SECURE_")}):
        response = SecurityMiddleware(lambda _request: HttpResponse())(rf.get("/", secure=True))
    assert response["Strict-Transport-Security"] == header


def test_the_log_level_takes_either_case():
    assert read(FINALCARD_LOG_LEVEL="info")["LOGGING"]["root"]["level"] == "INFO"


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("FINALCARD_PROXIES", "two"),
        ("FINALCARD_PROXIES", "-1"),
        ("FINALCARD_WEB_THREADS", "0"),
        ("FINALCARD_HTTPS", "ture"),
        ("FINALCARD_TERMS_URL", "cards.example/terms"),
        ("FINALCARD_LOG_LEVEL", "loud"),
        ("DATABASE_URL", "postgres://ada:hunter2/x@db/finalcard"),
    ],
)
def test_a_wrong_value_is_named(name, given):
    with pytest.raises(ImproperlyConfigured, match=name) as refusal:
        read(**{name: given})
    assert "hunter2" not in str(refusal.value)


def test_every_setting_is_documented_and_reaches_the_containers():
    names = set(re.findall(r'"(FINALCARD_\w+)"', Path("finalcard/settings.py").read_text()))
    page, compose = Path("docs/operations.md").read_text(), Path("docker-compose.yml").read_text()

    assert {name for name in names if f"| `{name}` |" not in page} == set()
    assert {name for name in names if f" {name}:" not in compose} == {"FINALCARD_KEY_FILE"}
