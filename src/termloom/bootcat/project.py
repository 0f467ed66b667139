"""The folder of a growing corpus. Each step is saved as it ends, so a stopped run resumes."""

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from termloom.bootcat.settings import Growth, tidy_seeds
from termloom.errors import TermloomError, UsageError
from termloom.pipeline.word_lists import read_entries

FORMAT_VERSION = 1
Row = dict[str, Any]

# These columns hold JSON. Each is null until the step that fills it has run.
_JSON = ("growth", "seeds", "proposed", "terms", "tuple", "urls")
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS settings (id INTEGER PRIMARY KEY, growth TEXT);
    CREATE TABLE IF NOT EXISTS rounds (
        number INTEGER PRIMARY KEY, proposed TEXT, approved INTEGER DEFAULT 0, seeds TEXT,
        terms TEXT, documents INTEGER, words INTEGER);
    CREATE TABLE IF NOT EXISTS queries (round INTEGER, query TEXT, tuple TEXT, urls TEXT);
    CREATE TABLE IF NOT EXISTS pages (
        url TEXT PRIMARY KEY, round INTEGER, query TEXT, date TEXT, address TEXT, title TEXT,
        outcome TEXT, text TEXT);
"""
_SEEDS_NOTE = "# One seed a line. Delete a line to strike its seed for good, or add your own.\n"


@dataclass(frozen=True)
class Attempt:
    """The latest try at running rounds."""

    started_at: datetime
    failure: str | None


@dataclass(frozen=True)
class Project:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def documents(self) -> Path:
        """The pages that were kept, as a folder that any command can read."""
        return self.folder / "documents"

    @property
    def exists(self) -> bool:
        return self._database.is_file() and bool(self.rows("SELECT name FROM sqlite_master"))

    @property
    def growth(self) -> Growth | None:
        rows = self.rows("SELECT growth FROM settings") if self.exists else []
        return Growth.parse(rows[0]["growth"]) if rows else None

    def require_growth(self) -> Growth:
        if growth := self.growth:
            return growth
        raise TermloomError(f"{self.name} has no settings yet; start it with seeds")

    def save_growth(self, growth: Growth) -> None:
        self.change("REPLACE INTO settings VALUES (1, ?)", growth.model_dump(mode="json"))

    def rounds(self) -> list[Row]:
        return self.rows("SELECT * FROM rounds ORDER BY number")

    def create(self) -> None:
        if not self._database.exists() and any(self.folder.glob("[!.]*")):
            raise UsageError(f"{self.folder} holds other files; choose a new or empty folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.changing() as database:
            database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")

    def rows(self, query: str, *values: Any) -> list[Row]:
        with self.changing() as database:
            found = [dict(row) for row in database.execute(query, values)]
        for row in found:
            row |= {name: json.loads(row[name]) for name in _JSON if row.get(name)}
        return found

    def change(self, statement: str, *values: Any) -> None:
        self.rows(statement, *(json.dumps(v) if isinstance(v, list | dict) else v for v in values))

    @contextmanager
    def changing(self) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        try:
            with closing(sqlite3.connect(self._database, timeout=60)) as database, database:
                database.row_factory = sqlite3.Row
                if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
                    raise TermloomError(f"{self.folder} is from a newer Termloom; upgrade this one")
                yield database
        except sqlite3.DatabaseError as error:
            raise TermloomError(f"cannot use {self._database} ({error}); check it") from None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep out a second run. The system releases the lock even if this one is killed."""
        # The short wait is for `is_running`, which holds the lock for a moment.
        with closing(sqlite3.connect(self.folder / ".lock", timeout=0.5)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise TermloomError(f"{self.name} is being grown now; wait for that run") from None
            yield

    @property
    def is_running(self) -> bool:
        with closing(sqlite3.connect(self.folder / ".lock", timeout=0)) as lock:
            try:
                lock.execute("SELECT * FROM sqlite_master")
            except sqlite3.OperationalError:
                return True
        return False

    @contextmanager
    def recording_attempt(self) -> Iterator[None]:
        """Save when the block began and why it failed, for the BootCaT page."""
        started_at = datetime.now(UTC).isoformat()

        def save(failure: str | None) -> None:
            replace_file(self._attempt, json.dumps({"started_at": started_at, "failure": failure}))

        save(None)
        try:
            yield
        except Exception as error:
            # Another library's message is not saved, since it might hold an API key.
            crash = f"the run crashed with {type(error).__name__}; report it if that happens again"
            with suppress(OSError):
                save(str(error) if isinstance(error, TermloomError) else crash)
            raise

    @property
    def last_attempt(self) -> Attempt | None:
        if not self._attempt.exists():
            return None
        saved = json.loads(self._attempt.read_bytes())
        return Attempt(datetime.fromisoformat(saved["started_at"]), saved["failure"])

    def seeds_file(self, number: int) -> Path:
        return self.folder / f"seeds-{number}.txt"

    def read_seeds(self, number: int) -> list[str]:
        try:
            return list(tidy_seeds(tuple(read_entries(self.seeds_file(number)))))
        except ValueError as error:
            raise UsageError(f"{self.seeds_file(number)}: {error}") from None

    def write_seeds(self, number: int, seeds: Sequence[str]) -> None:
        replace_file(self.seeds_file(number), _SEEDS_NOTE + "".join(f"{seed}\n" for seed in seeds))

    def approve(self, number: int) -> None:
        """Let a paused run go on to this round."""
        self.change("UPDATE rounds SET approved = 1 WHERE number = ?", number)

    @property
    def _database(self) -> Path:
        return self.folder / "progress.sqlite"

    @property
    def _attempt(self) -> Path:
        return self.folder / "last-attempt.json"


def replace_file(path: Path, text: str) -> None:
    # The draft is hidden, so that a refresh never reads a half-written file.
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def struck_seeds(rounds: Sequence[Row]) -> list[str]:
    """The proposed seeds that the user removed and has not added again."""
    struck: set[str] = set()
    for row in rounds:
        if row["seeds"] is not None:
            struck = (struck | set(row["proposed"])) - set(row["seeds"])
    return sorted(struck)
