"""The service's two secrets: taken from the environment, or else kept in the data folder."""

import json
import os
import re
import secrets
from pathlib import Path

from finalcard.stack.errors import StackError, say
from finalcard.stack.files import locked, write_private
from finalcard.stack.folder import DataFolder

SECRET_KEY_FILE = "secret-key"
SIGNING_KEY_FILE = "signing-key.json"


def secret_key_is_given() -> bool:
    return bool(os.environ.get("FINALCARD_SECRET_KEY"))


def signing_key_is_given() -> bool:
    return bool(os.environ.get("FINALCARD_KEY_FILE") or os.environ.get("FINALCARD_SIGNING_KEY"))


def missing(folder: DataFolder) -> dict[str, str]:
    """The secrets that are neither given nor kept, as file name -> variable name."""
    wanted = {}
    if not secret_key_is_given():
        wanted[SECRET_KEY_FILE] = "FINALCARD_SECRET_KEY"
    if not signing_key_is_given():
        wanted[SIGNING_KEY_FILE] = "FINALCARD_SIGNING_KEY"
    return {name: wanted[name] for name in wanted if not os.access(folder.path / name, os.F_OK)}


def require(folder: DataFolder) -> dict[str, str]:
    """Both secrets, checked now: a bad signing key would otherwise show only as a match ends."""
    if absent := missing(folder):
        raise StackError(
            f"Set {' and '.join(absent.values())} as the rest of the service has "
            f"{'them' if len(absent) > 1 else 'it'}: {folder.path} has no {' or '.join(absent)}."
        )
    return in_use(folder)


def new_secrets() -> dict[str, str]:
    """The text of each secret's file."""
    return {
        SECRET_KEY_FILE: secrets.token_hex(32),
        SIGNING_KEY_FILE: json.dumps({"current": secrets.token_hex(32), "retired": []}),
    }


def keep_missing(folder: DataFolder, texts: dict[str, str]) -> list[str]:
    """Write those of `texts` that are missing, and name them. Nothing is ever replaced."""
    if not missing(folder):
        return []
    folder.create()
    with locked(folder.path / "secrets.lock"):
        names = list(missing(folder))
        for name in names:
            write_private(folder.path / name, f"{texts[name].strip()}\n")
    return names


def generate_missing(folder: DataFolder) -> None:
    names = keep_missing(folder, new_secrets())
    if names and (os.environ.get("DATABASE_URL") or folder.migrated_mark.exists()):
        say(f"Made a new {' and '.join(names)} in {folder.path}; every host needs the same.")


def environment(folder: DataFolder) -> dict[str, str]:
    """The variables that point the settings at the folder's secrets, where none are given."""
    absent = missing(folder)
    variables = {}
    if not secret_key_is_given() and SECRET_KEY_FILE not in absent:
        variables["FINALCARD_SECRET_KEY"] = _read(folder.path / SECRET_KEY_FILE)
    if not signing_key_is_given() and SIGNING_KEY_FILE not in absent:
        variables["FINALCARD_KEY_FILE"] = str(folder.path / SIGNING_KEY_FILE)
    return variables


def in_use(folder: DataFolder) -> dict[str, str]:
    """The text of each secret's file, for those that exist, wherever they come from."""
    variables = os.environ | environment(folder)
    texts = {}
    if secret_key := variables.get("FINALCARD_SECRET_KEY"):
        texts[SECRET_KEY_FILE] = secret_key
    if current := variables.get("FINALCARD_SIGNING_KEY"):
        retired = variables.get("FINALCARD_RETIRED_KEYS", "").replace(",", " ").split()
        text = json.dumps({"current": current, "retired": retired})
        texts[SIGNING_KEY_FILE] = tidy_keyring(text, "FINALCARD_SIGNING_KEY or _RETIRED_KEYS")
    elif key_file := variables.get("FINALCARD_KEY_FILE"):
        texts[SIGNING_KEY_FILE] = tidy_keyring(_read(Path(key_file)), key_file)
    return texts


def tidy_keyring(text: str, source: str) -> str:
    """The key file in one spelling, so that equal keys are equal text."""
    try:
        ring = json.loads(text)
        current, *retired = (key.strip().lower() for key in [ring["current"], *ring["retired"]])
    except (ValueError, KeyError, TypeError, AttributeError):
        raise StackError(f'{source} is not JSON with "current" and "retired" keys.') from None
    if not all(re.fullmatch("[0-9a-f]{64}", key) for key in [current, *retired]):
        raise StackError(f"{source} holds a key that is not 64 hex digits.")
    return json.dumps({"current": current, "retired": retired})


def _read(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig").strip()
    except OSError as error:
        raise StackError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise StackError(f"{path} is not UTF-8 text.") from error
    if not text:
        raise StackError(f"{path} is empty.")
    return text
