"""The command line: finds a command its database, broker and secrets, then hands over to Django."""

import argparse
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from finalcard.stack.checks import OWN_PACKAGES, check_urls, checked_settings
from finalcard.stack.environment import service_environment
from finalcard.stack.errors import MACHINE_FAULTS, StackError, cause_of
from finalcard.stack.folder import DataFolder, add_folder_argument
from finalcard.stack.process import tidying_on_signals

# These run without loading Django, so that they start quickly and stay small.
STACK_COMMANDS = {"up", "web", "backup", "restore", "after_restore", "fonts"}
# These touch no database, network or data folder; `bench` and `faults` make a stack of their own.
SELF_CONTAINED = {
    *("arena", "bench", "calibrate", "faults", "measure_evidence", "measure_skill"),
    *("fit_ratings", "measure_intervals", "tune", "verify", "watch_ledger"),
    *("check", "findstatic", "makemigrations", "spectacular", "startapp"),
}
SERVING = {"worker", "scheduler"}
# These only show how the database stands, so it need not have been migrated.
INSPECTING = {"check", "dbshell", "showmigrations", "sqlmigrate"}
PACKAGES_WITH_COMMANDS = (*OWN_PACKAGES, "django", "rest_framework", "drf_spectacular")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "finalcard.settings")
    # The service's own processes have their own ways to stop, and nothing to tidy away.
    is_service = {"up", "web", *SERVING}.intersection(sys.argv[1:2])
    try:
        with nullcontext() if is_service else tidying_on_signals():
            run(Path(sys.argv[0]).name, sys.argv[1:])
    except StackError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        if error.errno not in MACHINE_FAULTS:
            raise
        sys.exit(f"Error: {cause_of(error)}.")
    except KeyboardInterrupt:
        sys.exit(130)


def run(program: str, arguments: list[str]) -> None:
    shared = argparse.ArgumentParser(prog=program, add_help=False, allow_abbrev=False)
    add_folder_argument(shared)
    chosen, arguments = shared.parse_known_args(arguments)
    name = arguments[0] if arguments else "help"

    if name in ("version", "--version"):
        print(version("finalcard"))
        return
    checked_settings()
    if name in STACK_COMMANDS:
        command = import_module(f"finalcard.stack.{name}")
        parser = argparse.ArgumentParser(
            prog=f"{program} {name}", description=command.__doc__, parents=[shared]
        )
        command.add_arguments(parser)
        options = parser.parse_args(arguments[1:], chosen)
        check_urls()
        command.run(options)
    elif needs_database(name, arguments):
        check_urls()
        folder = DataFolder.last_used(chosen.data_dir)
        how = {"serving": name in SERVING, "key_is_lost": "--lost" in arguments}
        with service_environment(folder, name, **how) as environment:
            os.environ.update(environment)
            with guarded(name, arguments):
                run_django(program, arguments)
    else:
        run_django(program, arguments)


def guarded(name: str, arguments: list[str]) -> AbstractContextManager[None]:
    """Keeps the command from working on another release's database."""
    releases, url = import_module("finalcard.stack.releases"), os.environ["DATABASE_URL"]
    if name == "migrate" and not {"--plan", "--check"} & set(arguments):
        return import_module("finalcard.stack.migrating").alone(url, os.environ["BROKER_URL"])
    if name == "migrate" or name in INSPECTING or "--lost" in arguments:
        releases.check(url, only_reading=True)
    else:
        releases.check(url)
        releases.watch(url)
    return nullcontext()


def needs_database(name: str, arguments: list[str]) -> bool:
    if {"-h", "--help"} & set(arguments):
        return False
    if name in SELF_CONTAINED:
        return name == "check" and any(word.startswith("--database") for word in arguments)
    return is_command(name)


def is_command(name: str) -> bool:
    """Asked before the settings can load, so that a typing mistake starts no server."""
    if not name.isidentifier():
        return False
    specs = filter(None, map(find_spec, PACKAGES_WITH_COMMANDS))
    return any(
        any(Path(root).glob(f"{app}management/commands/{name}.py"))
        for spec in specs
        for root in spec.submodule_search_locations or ()
        for app in ("", "*/", "contrib/*/")
    )


def run_django(program: str, arguments: list[str]) -> None:
    import_module("django.core.management").execute_from_command_line([program, *arguments])
