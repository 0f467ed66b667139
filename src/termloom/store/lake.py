"""The lake: the Parquet tables and JSON files of each run, in a folder or on HDFS."""

import json
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from fsspec import AbstractFileSystem, url_to_fs

from termloom.engines.single_task import not_shared
from termloom.errors import TermloomError, UnavailableError
from termloom.store.deadline import within

FORMAT_VERSION = 2
# How the URL of a lake begins if it is a folder.
FOLDER = "file://"
# What a corpus's part of the lake holds: its runs, and the records fetched from PubMed.
FOLDERS = ("runs", "pubmed")
# With a DataNode down, an HDFS write may fail or stall; another attempt may get other nodes.
ATTEMPTS = 3
ATTEMPT_SECONDS = 30.0

Result = TypeVar("Result")


@dataclass(frozen=True)
class Lake:
    """One corpus's part of the lake at `root`."""

    root: str
    corpus: str

    @property
    def is_folder(self) -> bool:
        return self.url().startswith(FOLDER)

    def url(self, *parts: str) -> str:
        # Spark would look for a bare path on the cluster's default file system.
        root = self.root if "://" in self.root else f"{FOLDER}{Path(self.root).absolute()}"
        return "/".join([root.rstrip("/"), self.corpus, *parts])

    def table(self, run_id: str, name: str) -> str:
        return self.url("runs", run_id, name)

    def write_json(self, run_id: str, name: str, fields: dict[str, Any]) -> None:
        """Write a small JSON file, such as a stage's result.

        A stage writes its result last, so the file's existence shows that its tables are complete.
        """
        content = json.dumps({"format_version": FORMAT_VERSION, **fields}).encode()

        def write(files: AbstractFileSystem, path: str) -> None:
            files.makedirs(path.rpartition("/")[0], exist_ok=True)
            # A writer that dies leaves a stray draft, never half a file.
            draft = f"{path}.{uuid4().hex}.draft"
            files.pipe_file(draft, content)
            files.mv(draft, path, overwrite=True)

        _attempt(write, self.table(run_id, f"{name}.json"))

    def read_json(self, run_id: str | None, name: str) -> dict[str, Any] | None:
        if run_id is None:
            return None
        url = self.table(run_id, f"{name}.json")
        content = _attempt(_read, url)
        if content is None:
            return None
        fields: dict[str, Any] = json.loads(content)
        if fields.pop("format_version") > FORMAT_VERSION:
            raise TermloomError(f"{url} was written by a newer Termloom; upgrade this one")
        return fields

    def runs(self) -> list[str]:
        """The ids of the runs that have anything in the lake."""
        return _attempt(_names, self.url("runs"))

    def holds_data(self) -> bool:
        return any(_attempt(_names, self.url(folder)) for folder in FOLDERS)

    def remove_all(self) -> None:
        """Remove our folders only, since the lake may also hold files of the user's."""
        for folder in FOLDERS:
            _attempt(_remove, self.url(folder))
        if not _attempt(_names, self.url()):
            _attempt(_remove, self.url())

    def remove_run(self, run_id: str, spare: Collection[str] = ()) -> None:
        """Remove a run's tables and JSON files, except the tables named in `spare`."""
        url = self.url("runs", run_id)
        if not spare:
            _attempt(_remove, url)
            return
        for name in _attempt(_names, url):
            if name not in spare:
                _attempt(_remove, f"{url}/{name}")


def replace_table(draft: str, url: str) -> None:
    """Move a completely written table from its temporary URL to its final one."""

    def move(files: AbstractFileSystem, path: str) -> None:
        written = url_to_fs(draft)[1]
        if files.exists(written):  # if not, an earlier attempt has moved it
            _remove(files, path)
            files.mv(written, path)

    _attempt(move, url)
    if not any(name.endswith(".parquet") for name in _attempt(_names, url)):
        raise not_shared(url)


def _read(files: AbstractFileSystem, path: str) -> bytes | None:
    try:
        return files.cat_file(path)
    except FileNotFoundError:
        return None


def _names(files: AbstractFileSystem, path: str) -> list[str]:
    entries = files.ls(path, detail=False) if files.exists(path) else []
    return sorted(entry.rstrip("/").rpartition("/")[2] for entry in entries)


def _remove(files: AbstractFileSystem, path: str) -> None:
    if files.exists(path):
        files.rm(path, recursive=True)


def _attempt(operation: Callable[[AbstractFileSystem, str], Result], url: str) -> Result:
    """Run a small operation that is safe to repeat, without ever waiting on it for good."""
    from tenacity import Retrying, retry_if_exception_type, stop_after_attempt

    failures = (OSError, RuntimeError)  # hdfs-native raises both
    retrying = Retrying(
        stop=stop_after_attempt(ATTEMPTS), retry=retry_if_exception_type(failures), reraise=True
    )
    try:
        return retrying(within, ATTEMPT_SECONDS, lambda: operation(*url_to_fs(url)))
    except TimeoutError:
        cause = f"no answer in {ATTEMPT_SECONDS:g} s"
    except failures as error:
        cause = str(error).partition("\n")[0]
    raise UnavailableError(
        f"cannot use the lake at {url} ({cause}); check that it is up, writable and not full"
    )
