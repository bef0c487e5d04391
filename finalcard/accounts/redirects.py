"""Where an authorization code may be sent. No client registers, so only the form can be checked."""

import re
from contextlib import suppress
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

Kind = Literal["site", "loopback", "scheme"]

MAX_LENGTH = 1000
RULE = (
    "The redirect_uri must use https, or http with 127.0.0.1, [::1] or localhost, or a scheme that"
    " is a reversed domain name, as in com.example.app:/done. It may have no user name and no"
    f" fragment, and up to {MAX_LENGTH:,} ASCII characters."
)

# Stricter than a browser, so that the host which a person is shown is the one that it goes to.
_PORT, _REST = r"(?::\d{1,5})?", r"[\w.~%!$&'()*+,;=:@/?-]*"
_FORMS: dict[Kind, str] = {
    "site": rf"https://((?:[a-z\d.-]+|\[[a-f\d:]+\]){_PORT})(?:[/?]{_REST})?",
    "loopback": rf"http://((?:127\.0\.0\.1|\[::1\]|localhost){_PORT})(?:[/?]{_REST})?",
    # RFC 8252 asks for the dot, which none of a browser's own schemes has.
    "scheme": rf"([a-z][a-z\d-]*(?:\.[a-z\d-]+)+):/{_REST}",
}


class Destination(NamedTuple):
    kind: Kind
    name: str  # the host and port, or the scheme


def destination_of(uri: str) -> Destination:
    """Raises `ValueError`, with the rule."""
    with suppress(ValueError):
        _port = urlsplit(uri).port  # raises if it is out of range, or the host is no address
        for kind, form in _FORMS.items() if len(uri) <= MAX_LENGTH else ():
            if found := re.fullmatch(form, uri, re.ASCII | re.IGNORECASE):
                return Destination(kind, found[1].lower())
    raise ValueError(RULE)
