"""Whether each corpus's last message arrived.

This is kept in the home folder, because the message may be the one that says MongoDB is down.
"""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from termloom.config.corpus import corpus_files
from termloom.config.home import Home, write_private
from termloom.config.notify_urls import read_notify_urls

FORMAT_VERSION = 1
LONGEST_SENDING = timedelta(minutes=5)
_FOLDER = "notifications"


def note_sending(home: Home, corpus: str) -> None:
    """Note that sending has begun. If no outcome is noted in time, the message counts as lost."""
    problem = "its sender was stopped"
    _write(home, corpus, problem, shown_from=datetime.now(UTC) + LONGEST_SENDING)


def note_outcome(home: Home, corpus: str, problems: list[str]) -> None:
    if problems:
        _write(home, corpus, "; ".join(problems), shown_from=datetime.now(UTC))
    else:
        forget_delivery(home, corpus)


def forget_delivery(home: Home, corpus: str) -> None:
    _file(home, corpus).unlink(missing_ok=True)


def undelivered(home: Home, corpus: str) -> str | None:
    """Why the corpus's last message did not reach every URL, with the remedy."""
    try:
        note = json.loads(_file(home, corpus).read_bytes())
    except FileNotFoundError:
        return None
    if datetime.fromisoformat(note["shown_from"]) > datetime.now(UTC):
        return None
    file = corpus_files(home.corpora).get(corpus)
    if not (file and read_notify_urls(file)):
        return None
    return (
        f"the last notification was not delivered: {note['problem']}; check `notify` in the "
        f"corpus file, then test it with `termloom notify {corpus}`"
    )


def _file(home: Home, corpus: str) -> Path:
    return home.path / _FOLDER / f"{corpus}.json"


def _write(home: Home, corpus: str, problem: str, shown_from: datetime) -> None:
    note = {"problem": problem, "shown_from": shown_from.isoformat()}
    home.folder(_FOLDER)
    write_private(_file(home, corpus), json.dumps({"format_version": FORMAT_VERSION} | note))
