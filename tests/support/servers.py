"""A real Postgres and Valkey for tests, and whole services, each with its database migrated."""

import fcntl
import hashlib
import inspect
import os
import secrets
import shutil
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from django.db.migrations.loader import MigrationLoader

from finalcard.stack import roles, supervisor
from finalcard.stack.folder import INSTALLATION
from finalcard.stack.programs import program
from finalcard.stack.servers import Servers

CLUSTERS = INSTALLATION / ".pytest_cache" / "clusters"


def _fingerprint():
    """Of Postgres, every migration, and the modules that they import."""
    found = MigrationLoader(None).disk_migrations.values()
    migrations = {sys.modules[migration.__module__] for migration in found}
    imported = {inspect.getmodule(each) for one in migrations for each in vars(one).values()}
    modules = migrations | imported | {sys.modules[Servers.__module__]}
    digest = hashlib.sha256(bytes(program("postgres")))
    for file in sorted({getattr(module, "__file__", None) for module in modules} - {None}):
        digest.update(file.encode() + Path(file).read_bytes())
    return digest.hexdigest()


@cache
def migrated_cluster():
    """A Postgres data folder to copy. Migrating takes seconds, so it is kept between runs."""
    CLUSTERS.mkdir(parents=True, exist_ok=True)
    cluster = CLUSTERS / _fingerprint()
    with CLUSTERS.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not cluster.exists():
            shutil.rmtree(CLUSTERS)
            (draft := CLUSTERS / "draft").mkdir(parents=True)
            keys = {f"FINALCARD_{key}_KEY": secrets.token_hex(32) for key in ("SECRET", "SIGNING")}
            with Servers(draft, fsync=False) as servers:
                roles.migrate({"PATH": os.defpath, **keys, **servers.environment})
            servers.postgres.data.rename(cluster)
    return cluster


@contextmanager
def embedded_servers():
    """Running servers with `.database_url` and `.broker_url`, removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="finalcard-test-") as folder:
        servers = Servers(Path(folder), fsync=False)
        shutil.copytree(migrated_cluster(), servers.postgres.data)
        with servers:
            yield servers


def temporary_stack(settings, **sizes):
    return supervisor.temporary_stack(settings, fsync=False, cluster=migrated_cluster(), **sizes)
