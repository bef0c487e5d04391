# /// script
# requires-python = ">=3.11"
# ///
"""Rewrites the pins in pyproject.toml. Pins that still fit stay as they are.

They are constraints, since uv.lock would name the host that each file came from.
"""

import argparse
import re
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PINS = re.compile(r"^constraint-dependencies = \[.*?\]$", re.MULTILINE | re.DOTALL)


def with_pins(project: str, pins: list[str]) -> str:
    lines = "".join(f'    "{pin}",\n' for pin in pins)
    return PINS.sub(f"constraint-dependencies = [\n{lines}]", project)


def resolve(project: str, upgrades: list[str]) -> list[str]:
    """One version of each package that suits every Python, preferring the present pins."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "pyproject.toml").write_text(with_pins(project, []))
        found = Path(folder) / "pins.txt"
        found.write_text("\n".join(tomllib.loads(project)["tool"]["uv"]["constraint-dependencies"]))
        subprocess.run(
            [
                *("uv", "pip", "compile", "-", "--group=dev"),
                *("--universal", "--python-version=3.11", "--no-emit-package=finalcard"),
                *("--quiet", "--no-header", "--no-annotate", f"--output-file={found}", *upgrades),
            ],
            input=b".",
            cwd=folder,
            check=True,
        )
        # A constraint applies only where its package is wanted, so it needs no marker.
        return [line.partition(" ;")[0] for line in found.read_text().splitlines()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a package to upgrade")
    parser.add_argument("--all", action="store_true", help="upgrade every package")
    parser.add_argument("--check", action="store_true", help="fail if anything would change")
    options = parser.parse_args()
    upgrades = ["--upgrade"] if options.all else [f"--upgrade-package={n}" for n in options.names]
    project = PYPROJECT.read_text()
    pinned = with_pins(project, resolve(project, upgrades))
    if not options.check:
        PYPROJECT.write_text(pinned)
    elif pinned != project:
        sys.exit("The pins in pyproject.toml are out of date: run `./run .ci/pin.py`.")


if __name__ == "__main__":
    main()
