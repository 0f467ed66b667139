"""Finding the files that paths, globs and URLs name."""

import glob
import os
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import NamedTuple

from termloom.errors import TermloomError
from termloom.sources.limits import FILE_BYTES
from termloom.sources.locations import is_clutter, is_url, labels, redacted, without_password

STANDARD_INPUT = "-"
Place = tuple[str, str]  # a path with its links resolved, and its name under the folder given


class File(NamedTuple):
    location: str  # an absolute path or a URL
    name: str  # its path under the folder given; in full where two files would share that
    size: int
    stamp: str | None  # changes when the file does; None if there is no telling
    data: bytes | None = None  # for what can be read only once
    fault: str | None = None
    fetched: bool = False  # Termloom made this table, so `text_column` is not about it
    format_name: str = ""  # the name that it was found under, whose ending tells its format

    def read(self) -> bytes:
        if self.data is not None:
            return self.data
        if is_url(self.location):
            from termloom.sources.remote import read_url

            return read_url(self.location)
        return Path(self.location).read_bytes()


def find_files(sources: Sequence[str]) -> dict[str, list[File]]:
    """The files of each source. Each file has a name of its own, the same in every source."""
    found = {source: list(_files(source)) for source in sources}
    every = sorted(
        (f for files in found.values() for f in files), key=lambda f: (len(f.name), f.name)
    )
    unique = {without_password(file.location): file for file in every}
    names = {identity: redacted(file.name) for identity, file in unique.items()}
    uses = Counter(names.values())
    names |= labels(identity for identity, name in names.items() if uses[name] > 1)
    named = {
        identity: file._replace(name=names[identity], format_name=file.name)
        for identity, file in unique.items()
    }
    return {
        source: [named[without_password(file.location)] for file in files]
        for source, files in found.items()
    }


def distinct(found: dict[str, list[File]]) -> list[File]:
    return sorted({f.location: f for files in found.values() for f in files}.values())


def _files(source: str) -> Iterator[File]:
    if source == STANDARD_INPUT:
        yield _stream(source, "stdin", sys.stdin.buffer.read(FILE_BYTES + 1))
    elif is_url(source) and not source.startswith("file://"):
        from termloom.sources.remote import list_url

        yield from (File(*entry) for entry in list_url(source))
    else:
        yield from _local_files(os.path.expanduser(source.removeprefix("file://")))  # noqa: PTH111


def _stream(location: str, name: str, data: bytes) -> File:
    return File(location, name, len(data), None, data)


def _local_files(source: str) -> Iterator[File]:
    path = Path(source)
    if source and os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long name)
        if path.is_dir() or path.is_file():
            yield from _files_under([(os.path.realpath(path), "" if path.is_dir() else path.name)])
        else:
            with path.open("rb") as pipe:
                yield _stream(source, path.name, pipe.read(FILE_BYTES + 1))
        return
    quoted = repr(redacted(source)[:200])
    if not glob.has_magic(source):
        raise TermloomError(f"there is no file or folder {quoted}; check the path")
    matches = _glob(path)
    if source.endswith(("/", os.sep)):
        matches = [match for match in matches if Path(match[0]).is_dir()]
    if not matches:
        raise TermloomError(f"no file matches {quoted}; check the pattern")
    yield from _files_under(matches)


def _glob(pattern: Path) -> list[Place]:
    """Match a step at a time, as Python's own `**` follows circles of links."""
    root = next(parent for parent in pattern.parents if not glob.has_magic(str(parent)))
    matches = [(os.path.realpath(root), "")] if os.path.isdir(root) else []  # noqa: PTH112
    for step in pattern.relative_to(root).parts:
        # Links may lead to one folder under several names. It is searched under the first.
        folders = dict(reversed(matches)).items()
        if step == "**":
            matches = [(path, name) for path, name, _ in _walk(sorted(folders), files=False)]
        else:
            matches = [
                (os.path.realpath(os.path.join(path, found)), _joined(name, found))  # noqa: PTH118
                for path, name in sorted(folders)
                for found in sorted(glob.glob(step, root_dir=path))  # noqa: PTH207
                if not is_clutter(found)
            ]
    return matches


def _files_under(tops: list[Place]) -> Iterator[File]:
    for path, name, status in _walk(tops):
        if isinstance(status, OSError):
            yield File(path, name or path, 0, None, fault=open_fault(status))
        elif S_ISREG(status.st_mode):
            # Unlike the modification time, the change time cannot be put back after an edit.
            stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            yield File(path, name, status.st_size, stamp)
        elif not S_ISDIR(status.st_mode):
            fault = "it is not a regular file; move it out of the folder"
            yield File(path, name, 0, "", fault=fault)


def _walk(
    tops: Iterable[Place], files: bool = True
) -> Iterator[tuple[str, str, os.stat_result | OSError]]:
    """The tops and all that is under them. A folder is entered once, however many links it has."""
    # Plain strings, as pathlib doubles the time that 100,000 files take.
    pending, entered = deque(tops), set()
    while pending:
        path, name = pending.popleft()
        if path in entered:
            continue
        try:
            status = os.stat(path)  # noqa: PTH116
            entries = list(os.scandir(path)) if S_ISDIR(status.st_mode) else []
        except OSError as error:
            yield path, name, error
            continue
        if S_ISDIR(status.st_mode):
            entered.add(path)
        elif not files:
            continue
        yield path, name, status
        for entry in sorted(entries, key=attrgetter("name")):
            if is_clutter(entry.name):
                continue
            # Links wait until last, so that a folder goes by its own name where it can.
            if entry.is_symlink():
                pending.append((os.path.realpath(entry.path), _joined(name, entry.name)))
            elif files or entry.is_dir():
                pending.appendleft((entry.path, _joined(name, entry.name)))


def _joined(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


OPEN_FAULT = "it cannot be opened"


def open_fault(error: Exception) -> str:
    cause = getattr(error, "strerror", None) or type(error).__name__
    return f"{OPEN_FAULT} ({cause}); check that it is there and that you may read it"
