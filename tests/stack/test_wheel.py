"""The wheel holds everything that the service reads from its packages."""

import subprocess
import zipfile

from finalcard.stack.folder import INSTALLATION

PACKAGES = ("finalcard", "api", "desk", "replays", "bots_worker", "lab")
# By the JavaScript checks, which alone read them.
GENERATED = {"finalcard/browser/types/openapi.json", "finalcard/browser/types/openapi.d.ts"}


def test_the_wheel_has_every_file_of_the_packages_and_the_command(tmp_path):
    build = ["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path]
    subprocess.run(build, cwd=INSTALLATION, check=True)
    expected = {
        path.relative_to(INSTALLATION).as_posix()
        for package in PACKAGES
        for path in (INSTALLATION / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    } - GENERATED
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        entry_points = next(name for name in wheel.namelist() if name.endswith("entry_points.txt"))
        assert "finalcard = finalcard.cli:main" in wheel.read(entry_points).decode()
