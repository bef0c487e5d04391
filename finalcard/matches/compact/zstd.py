"""Zstandard, with a dictionary of what logs and positions commonly hold."""

from functools import cache
from pathlib import Path

import zstandard

MAGIC = zstandard.FRAME_HEADER
LEVEL = 19
# Each frame names its dictionary by this number. A stored frame needs it for ever, so never change
# or remove a file: add another.
LATEST = 32_769
_FOLDER = Path(__file__).with_name("dictionaries")


def compress(*sections: bytes) -> bytes:
    """One frame of them all. Each has its own statistics, since they are so unlike."""
    compressor = zstandard.ZstdCompressor(dict_data=_for_writing(), write_checksum=True)
    writer = compressor.compressobj(size=sum(map(len, sections)))
    made = [
        writer.compress(each) + writer.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK) for each in sections
    ]
    return b"".join(made) + writer.flush()


def decompress(frame: bytes) -> bytes:
    """Raises `ValueError` if it is damaged."""
    try:
        dictionary = _dictionary(zstandard.get_frame_parameters(frame).dict_id)
        return zstandard.ZstdDecompressor(dictionary).decompress(frame, allow_extra_data=False)
    except (zstandard.ZstdError, FileNotFoundError, MemoryError) as error:
        raise ValueError(f"It cannot be decompressed: {error}") from error


@cache
def _dictionary(number: int) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict((_FOLDER / f"{number}.zdict").read_bytes())


@cache
def _for_writing() -> zstandard.ZstdCompressionDict:
    dictionary = zstandard.ZstdCompressionDict(_dictionary(LATEST).as_bytes())
    dictionary.precompute_compress(LEVEL)
    return dictionary
