"""Reads the settings before anything starts, so that a wrong one gets a one-line cause."""

import os
import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from django.core.exceptions import ImproperlyConfigured

from finalcard.common import variables
from finalcard.stack.errors import StackError
from finalcard.stack.servers import is_embedded

OWN_PACKAGES = ("finalcard", "api", "desk", "replays", "bots_worker", "lab")


def checked_settings() -> dict[str, Any]:
    module = os.environ["DJANGO_SETTINGS_MODULE"]
    if not find_spec(module.partition(".")[0]):
        raise StackError(f"DJANGO_SETTINGS_MODULE names {module}, which is not here; unset it.")
    with _in_one_line():
        # Not imported, since the data folder has yet to fill in the rest of the environment.
        return runpy.run_module("finalcard.settings")


def check_urls() -> None:
    with _in_one_line():
        engine = variables.database("DATABASE_URL").get("ENGINE", "")
        if os.environ.get("DATABASE_URL") and "postgres" not in engine:
            raise StackError("DATABASE_URL must begin with postgres://.")
        if (url := variables.text("BROKER_URL")) and not is_embedded(url):
            import_module("finalcard.common.broker_url").BrokerUrl(url)  # redis-py is large.


@contextmanager
def _in_one_line() -> Iterator[None]:
    try:
        yield
    except ImproperlyConfigured as error:
        raise StackError(str(error)) from error
