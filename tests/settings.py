"""The service's settings, with throwaway secrets. `conftest.py` points them at real servers."""

import os
import secrets
from unittest import mock

_ENVIRONMENT = {
    "DATABASE_URL": "postgres://%2Fnowhere/finalcard",
    "FINALCARD_SECRET_KEY": secrets.token_hex(32),
    "FINALCARD_SIGNING_KEY": secrets.token_hex(32),
    "FINALCARD_THROTTLE": "off",
}
with mock.patch.dict(os.environ, _ENVIRONMENT, clear=True):
    from finalcard.settings import *  # noqa: F403
