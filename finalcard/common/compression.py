"""Names a compressed file, so that its refusal can say what to do."""

_BEGINNINGS = {
    b"\x1f\x8b": "gzipped",
    b"PK\x03\x04": "a zip archive",
    b"BZh": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}


def named(content: bytes) -> str | None:
    return next((name for start, name in _BEGINNINGS.items() if content.startswith(start)), None)
