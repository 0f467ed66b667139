"""Spark as a task uses it: safe to retry, and with its failures said in one line."""

import re
from dataclasses import dataclass
from uuid import uuid4

import narwhals as nw

from termloom import errors
from termloom.engines.spark import SparkEngine
from termloom.errors import TermloomError, UnavailableError
from termloom.store.lake import replace_table

OUR_ERROR = re.compile(r"^termloom\.errors\.(\w+): (.+)", re.MULTILINE)
MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
FULL_DISK = re.compile(r"No space left on device|DiskOutOfSpace|QuotaExceeded")
INSTALL_ADVICE = (
    "install this release of Termloom in the executors' Python, as docs/operations.md shows"
)


@dataclass(frozen=True)
class LakeEngine(SparkEngine):
    def write(self, frame: nw.LazyFrame, url: str) -> None:
        # A killed task's query may keep running, so each attempt writes to its own temporary URL.
        draft = f"{url}.{uuid4().hex}.draft"
        super().write(frame, draft)
        replace_table(draft, url)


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
    cause = " ".join(text.partition("JVM stacktrace")[0].split())[:300]
    return UnavailableError(f"Spark failed ({cause}); see the task's log, then try again")
