"""Passwords that keyboards encode in more than one way, such as `ü` or `u` with a diaeresis."""

import unicodedata

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from precis_i18n import get_profile

_OPAQUE_STRING = get_profile("OpaqueString")


def prepared(password: str) -> str:
    """RFC 8265's form of it. No character is refused, since no one else has to read a password."""
    return _OPAQUE_STRING.apply_five_rules(password)


def fits(user: User | None, password: str) -> bool:
    """With no user it fails, at the cost of the same hashes."""
    # Django's own forms and commands, like release 1.0.0, hash a password as it was typed.
    standard = prepared(password)
    for form in dict.fromkeys((standard, password, unicodedata.normalize("NFD", standard))):
        if user is None:
            make_password(form)
        elif user.check_password(form):
            return True
    return False
