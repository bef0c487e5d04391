"""Rewrites the Python client's synchronous half from its asynchronous one."""

import subprocess
import sys
import tempfile
from pathlib import Path

import unasync

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "client/finalcard_client/asynchronous"
TARGET = SOURCE.with_name("synchronous")
BY_HAND = ("__init__.py", "waiting.py")
HEADER = "# Do not edit: `.ci/client_sync.py` generates this from ../asynchronous.\n"
RENAMED = {
    "asynchronous": "synchronous",
    "aclose": "close",
    "aclosing": "closing",
    "aiter_bytes": "iter_bytes",
    "aread": "read",
    **{f"Async{name}": name for name in ("App", "Client", "Connection", "HTTPTransport")},
}


def sources() -> dict[Path, str]:
    files = [file for file in SOURCE.glob("*.py") if file.name not in BY_HAND]
    with tempfile.TemporaryDirectory() as folder:
        unasync.unasync_files(list(map(str, files)), [unasync.Rule(str(SOURCE), folder, RENAMED)])
        made = {TARGET / file.name: (Path(folder) / file.name).read_text("utf-8") for file in files}
    return {file: _tidy(file, HEADER + source) for file, source in made.items()}


def _tidy(file: Path, source: str) -> str:
    for step in (("check", "--fix-only", "--unsafe-fixes", "--quiet"), ("format",)):
        command = [sys.executable, "-m", "ruff", *step, f"--stdin-filename={file}"]
        source = subprocess.check_output(command, input=source, encoding="utf-8", cwd=ROOT)
    return source


if __name__ == "__main__":
    for file, source in sources().items():
        file.write_text(source, "utf-8")
