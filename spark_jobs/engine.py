"""Spark as a task uses it: safe to retry, and with its failures said in one line."""

import re
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

import narwhals as nw
import polars as pl

from termloom import errors
from termloom.engines.batches import write_parquet
from termloom.engines.spark import SparkEngine, comes_from_python
from termloom.errors import TermloomError, UnavailableError
from termloom.store.lake import FOLDER, replace_table

OUR_ERROR = re.compile(r"^termloom\.errors\.(\w+): (.+)", re.MULTILINE)
MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
FULL_DISK = re.compile(r"No space left on device|DiskOutOfSpace|QuotaExceeded")
# The line that follows the indented frames of a Python traceback.
RAISED = re.compile(r"Traceback \(most recent call last\):\n(?: .*\n)+(\S.*)")
INSTALL_ADVICE = (
    "install this release of Termloom in the executors' Python, as docs/clusters.md shows"
)
_PARTS = pl.Schema({"file": pl.String})


@dataclass(frozen=True)
class LakeEngine(SparkEngine):
    def write(self, frame: nw.LazyFrame, url: str) -> None:
        # A killed task's query may keep running, so each attempt writes to its own temporary URL.
        draft = f"{url}.{uuid4().hex}.draft"
        if url.startswith(FOLDER) and comes_from_python(frame):
            self._write_from_workers(frame, Path(draft.removeprefix(FOLDER)))
        else:
            super().write(frame, draft)
        replace_table(draft, url)

    def _write_from_workers(self, frame: nw.LazyFrame, folder: Path) -> None:
        """Spark's own writer converts each row, and takes several times as long as Polars."""
        attempts = folder / "_attempts"
        attempts.mkdir(parents=True)
        written = self.collect(self.map_batches(frame, partial(_write_part, attempts), _PARTS))
        # Spark may run a task twice, so keep only the files of the attempts that it counted.
        for name in written["file"]:
            with suppress(FileNotFoundError):  # the lake is not shared, which is reported later
                (attempts / name).rename(folder / name)
        shutil.rmtree(attempts, ignore_errors=True)
        if written.is_empty():
            frame.collect_schema().to_polars().to_frame().write_parquet(folder / "empty.parquet")


def _write_part(folder: Path, rows: pl.DataFrame) -> pl.DataFrame:
    name = f"part-{uuid4().hex}.parquet"
    folder.mkdir(parents=True, exist_ok=True)
    write_parquet(rows, folder / name)
    return pl.DataFrame({"file": [name]})


def explained(failure: Exception) -> TermloomError:
    text = str(failure)
    if found := OUR_ERROR.search(text):  # an executor's error arrives as its traceback
        return getattr(errors, found[1])(found[2])
    if found := MISSING_MODULE.search(text):
        return TermloomError(f"Spark's executors have no module {found[1]}; {INSTALL_ADVICE}")
    if FULL_DISK.search(text):
        return UnavailableError("the lake's disk or Spark's own is full; free some space")
    if "StatusCode.UNAVAILABLE" in text or "RETRIES_EXCEEDED" in text:
        return UnavailableError("Spark stopped answering; start it again")
    # Of chained exceptions, the last one is that which ended the work.
    if raised := RAISED.findall(text):
        return UnavailableError(
            f"a Spark executor crashed with {raised[-1][:300]}; see the task's log, then try again"
        )
    cause = " ".join(text.partition("JVM stacktrace")[0].split())[:300]
    return UnavailableError(f"Spark failed ({cause}); see the task's log, then try again")
