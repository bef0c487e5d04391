"""A compressed export is refused with what it is."""

import bz2
import gzip
import io
import lzma
import zipfile
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

EXPORT = Path("tests/releases/1.0.0/ono.json").read_bytes()


def zipped(content):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("match.json", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("pack", "said"),
    [(gzip.compress, "gzipped"), (zipped, "zip"), (bz2.compress, "bzip2"), (lzma.compress, "xz")],
)
def test_verify_names_the_compression(tmp_path, pack, said):
    (tmp_path / "match.json").write_bytes(pack(EXPORT))
    with pytest.raises(CommandError, match=f"The file is .*{said}.*: unpack it first"):
        call_command("verify", tmp_path / "match.json")


def test_an_empty_file_is_called_that(tmp_path):
    (tmp_path / "match.json").touch()
    with pytest.raises(CommandError, match="it is empty"):
        call_command("verify", tmp_path / "match.json")


@pytest.mark.parametrize("path", ["/verify", "/replays"])
def test_an_upload_is_told_the_same(api, path):
    refusal = api.post(path, content=gzip.compress(EXPORT))
    assert refusal.status_code == 400
    assert "gzipped" in refusal.text
