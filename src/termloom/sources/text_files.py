"""Small text files that an option names, such as a word list or a file of filters."""

from pathlib import Path

from termloom.config.options import Options
from termloom.errors import UsageError
from termloom.sources import decoding
from termloom.sources.records import Content, UnreadableError


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        raise UsageError(f"there is no file {path}; check the path") from None


def decode(name: str, data: bytes) -> str:
    try:
        return decoding.decode(Content(name, data, Options()))
    except UnreadableError:
        raise UsageError(f"{name} is not a text file; save it as plain text") from None


def read_text(path: Path) -> str:
    return decode(str(path), read_bytes(path))
