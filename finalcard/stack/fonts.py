"""Fetch the Noto fonts in which pictures of the table write names, unless they are here."""

import hashlib
import os
import re
import shutil
import tarfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

from finalcard.stack.errors import StackError, say
from finalcard.stack.files import locked
from finalcard.stack.programs import cache_folder, conda_channel

SILENCE_SECONDS = 15


class Package(NamedTuple):
    """One of conda-forge's. Pinned, since a picture's bytes depend on its fonts."""

    name: str
    wanted: str  # a pattern for the names of its fonts
    fonts: int  # how many fit it
    digest: str  # of those fonts, in the archive's order


# In the order in which a character is looked for.
PACKAGES = (
    Package(
        "font-ttf-noto-20201206-h77eed37_0",
        r"Noto(Sans(?!Display|Mono|.*(UI|Looped|Unjoined)-)\w*"
        r"|Serif(Devanagari|Gujarati|Khojki|NyiakengPuachueHmong|Tibetan|Yezidi))-VF\.ttf",
        86,
        "3cd0028f8a641b00d72f3424bbf2b1921fa237c929a3630c4045010c1a1b9818",
    ),
    Package(
        "font-ttf-noto-emoji-2.034-h77eed37_0",
        r"NotoColorEmoji\.ttf",
        1,
        "bf2a8506b80614ba190a34c7b037af1269a7d614fe9f3b613cc15cdeec6f814b",
    ),
    # Each of its ten fonts has every Chinese, Japanese and Korean form. This one comes first, so
    # a tenth of the archive is enough, where an installer would fetch all 180 MB.
    Package(
        "font-ttf-noto-cjk-2.004-h77eed37_0",
        r"NotoSansMonoCJKhk-VF\.ttf",
        1,
        "9ec93533c4cfae64321dd65108fa9ffed333b13c3c5edc8101d2379df42cb57a",
    ),
)


def folder() -> Path:
    chosen = os.environ.get("FINALCARD_FONTS_DIR")
    return Path(chosen).expanduser().resolve() if chosen else cache_folder() / "fonts"


def files() -> list[Path]:
    """Those that are here now."""
    root = folder()
    return [file for package in PACKAGES for file in sorted((root / package.name).glob("*.ttf"))]


def missing() -> list[Package]:
    return [package for package in PACKAGES if not (folder() / package.name).is_dir()]


def fetch() -> None:
    """Only the first call needs the network."""
    umask = os.umask(0o022)  # They are public, and may be read by another account.
    try:
        if missing():
            folder().mkdir(parents=True, exist_ok=True)
            with locked(folder() / "lock"):
                say(f"Fetching the Noto fonts into {folder()} (once)")
                for package in missing():
                    _install(package)
    except (OSError, EOFError, ValueError, HTTPException, tarfile.TarError) as error:
        raise StackError(
            f"Could not fetch the fonts from {conda_channel()} into {folder()}: {error}."
        ) from error
    finally:
        os.umask(umask)


def fetch_if_possible() -> None:
    try:
        fetch()
    except StackError as error:
        say(f"{error} Until the `fonts` command does, pictures write only Western European names.")


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(options: Namespace) -> None:
    fetch()
    print(f"{len(files())} fonts are in {folder()}.")


def _install(package: Package) -> None:
    """Its folder appears whole or not at all."""
    draft, digest = folder() / "draft", hashlib.sha256()
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        for name, content in _download(package):
            (draft / name).write_bytes(content)
            if name.endswith(".ttf"):
                digest.update(content)
        if digest.hexdigest() != package.digest:
            raise ValueError(f"{package.name} does not hold the fonts that it should")
        draft.rename(folder() / package.name)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _download(package: Package) -> Iterator[tuple[str, bytes]]:
    """Its licence and the wanted fonts. The rest of the archive is left unread."""
    import rattler  # noqa: PLC0415 - large, and needed on the first run alone

    url = f"{rattler.Channel(conda_channel()).base_url.rstrip('/')}/noarch/{package.name}.tar.bz2"
    left = package.fonts
    with (
        urlopen(url, timeout=SILENCE_SECONDS) as response,
        tarfile.open(fileobj=response, mode="r|bz2") as archive,
    ):
        for member in archive:
            name = Path(member.name).name
            is_font = bool(re.fullmatch(package.wanted, name))
            if (is_font or name == "LICENSE") and (file := archive.extractfile(member)):
                yield name, file.read()
                left -= is_font
                if not left:
                    return
