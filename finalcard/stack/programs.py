"""Fetches conda-forge's Postgres and Valkey into a cache folder, once."""

import asyncio
import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import platformdirs

from finalcard.stack.errors import StackError, say
from finalcard.stack.files import locked

POSTGRES_MAJOR = 18
SERVER_PACKAGES = (f"postgresql={POSTGRES_MAJOR}", "valkey-server")


def cache_folder() -> Path:
    if chosen := os.environ.get("FINALCARD_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        # Root's servers run as `nobody`, who cannot reach root's home.
        return platformdirs.site_cache_path("finalcard")
    return platformdirs.user_cache_path("finalcard")


def conda_channel() -> str:
    return os.environ.get("FINALCARD_CONDA_CHANNEL") or "conda-forge"


def program(name: str) -> Path:
    """The path of `postgres`, `pg_dump`, `pgbench`, `valkey-server` or one of their kin."""
    return fetch(f"servers-{POSTGRES_MAJOR}", SERVER_PACKAGES) / "bin" / name


def fetch(name: str, packages: Sequence[str]) -> Path:
    """The cached folder `name`, holding `packages`. Only the first call needs the network."""
    prefix = cache_folder() / name
    if _is_complete(prefix):
        return prefix
    umask = os.umask(0o022)  # The programs are public, and may be run by another account.
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with locked(prefix.with_name(f"{name}.lock")):
            if not _is_complete(prefix):
                _install(prefix, packages)
    except OSError as error:
        raise StackError(
            f"Cannot write to the cache folder {prefix.parent}: {error.strerror}. "
            "Set FINALCARD_CACHE_DIR to another."
        ) from error
    finally:
        os.umask(umask)
    return prefix


def _is_complete(prefix: Path) -> bool:
    # The programs have their own path built in, so a moved cache is fetched again.
    try:
        return (prefix / ".complete").read_bytes() == bytes(prefix)
    except OSError:
        return False


def _install(prefix: Path, packages: Sequence[str]) -> None:
    channel = conda_channel()
    wanted = " and ".join(packages)
    say(f"Fetching {wanted} into {prefix.parent} (once)")
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(_download(channel, packages, prefix, downloads))
    except Exception as error:  # rattler's errors share no base class.
        shutil.rmtree(prefix, ignore_errors=True)
        cause = " ".join(str(error).split())
        raise StackError(f"Could not download {wanted} from {channel}: {cause}") from error
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
    (prefix / ".complete").write_bytes(bytes(prefix))


async def _download(channel: str, packages: Sequence[str], prefix: Path, downloads: Path) -> None:
    import rattler  # noqa: PLC0415 - large, and needed on the first run alone

    client = rattler.Client.default_client(max_retries=2, timeout=300)
    records = await rattler.solve(
        [channel],
        packages,
        gateway=rattler.Gateway(cache_dir=downloads / "index", client=client),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        prefix,
        cache_dir=downloads / "packages",
        client=client,
        execute_link_scripts=False,
        show_progress=False,
    )
