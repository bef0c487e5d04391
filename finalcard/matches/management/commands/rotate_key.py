"""`rotate_key`: signs new matches with a new key, and keeps the old public key for checking."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management.base import BaseCommand, CommandError, CommandParser

from finalcard.matches import signing
from finalcard.matches.models import Match
from finalcard.stack.files import locked, private_file

_BY_HAND = """The key comes from FINALCARD_SIGNING_KEY, so nothing was changed. To rotate it:
  1. Make a key:  python3 -c "import secrets; print(secrets.token_hex(32))"
  2. On every host, set FINALCARD_SIGNING_KEY to that key, and
     FINALCARD_RETIRED_KEYS={retired}
  3. Restart every web process and worker."""


class Command(BaseCommand):
    help = "Replaces the signing key. Matches that the old one signed still verify."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--lost",
            action="store_true",
            help="the old key is gone for good: retire the keys that the stored matches name",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            retired = _to_retire(options["lost"])
            if settings.SIGNING_KEY:
                raise CommandError(_BY_HAND.format(retired=",".join(retired)))
            path = Path(settings.KEY_FILE).resolve()
            new, *retired = _rotate(path, options["lost"])
        except ImproperlyConfigured as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            raise CommandError(f"Cannot replace {settings.KEY_FILE}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError):
            raise CommandError("The signing key cannot be read, so nothing was changed.") from None
        self.stdout.write(
            f"Retired   {', '.join(retired if options['lost'] else retired[:1])}\nNow using {new}\n"
            f"Processes that read {path} need no restart. Copy it to other hosts, and back it up."
        )


def _to_retire(is_lost: bool) -> list[str]:
    held = signing.keyring().public_keys
    if not is_lost:
        return held
    signed = Match.objects.exclude(public_key=None).values_list("public_key", flat=True)
    stored = sorted(bytes(key).hex() for key in signed.distinct() if key)
    # Keys that signed nothing here may be another service's, and must not come to be trusted.
    return list(dict.fromkeys(held + stored)) if set(held) & set(stored) else stored


def _rotate(path: Path, is_lost: bool) -> list[str]:
    """The public keys afterwards. The old private key is not kept."""
    with locked(path.with_name(f"{path.name}.lock")):
        kept = {"current": secrets.token_hex(32), "retired": _to_retire(is_lost)}
        owner = path.stat()
        with private_file(path) as file:
            if os.geteuid() == 0:  # the service's own user must still be able to read it
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
            file.write(f"{json.dumps(kept)}\n".encode())
        return signing.keyring().public_keys
