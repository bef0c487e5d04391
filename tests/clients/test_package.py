"""The Python client is a package of its own, and its types are the document's."""

import runpy
import subprocess
import zipfile
from email import message_from_bytes

from finalcard.stack.folder import INSTALLATION


def test_its_types_are_those_of_todays_document(todays_document):
    maker = runpy.run_path(str(INSTALLATION / ".ci/client_types.py"))

    is_current = maker["TYPES"].read_text("utf-8") == maker["source"](todays_document)

    assert is_current, "Run `./run .ci/client_types.py`."


def test_its_synchronous_half_is_made_from_todays_asynchronous_one():
    made = runpy.run_path(str(INSTALLATION / ".ci/client_sync.py"))["sources"]()

    stale = [file.name for file, source in made.items() if file.read_text("utf-8") != source]

    assert made and not stale, "Run `./run .ci/client_sync.py`."


def test_its_wheel_is_typed_and_needs_only_httpx(tmp_path):
    build = ["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, "client"]
    subprocess.run(build, cwd=INSTALLATION, check=True)

    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        names = wheel.namelist()
        about = message_from_bytes(wheel.read(next(n for n in names if n.endswith("/METADATA"))))
    assert {"finalcard_client/py.typed", "finalcard_client/types.py"} <= set(names)
    assert all(name.startswith("finalcard_client") for name in names)
    assert about.get_all("Requires-Dist") == ["httpx<1,>=0.28"]
