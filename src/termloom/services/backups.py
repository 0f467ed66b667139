"""Saving and restoring corpus files and reviews, which a refresh cannot rebuild."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from bson import json_util
from bson.errors import BSONError
from pydantic import BaseModel, StringConstraints

from termloom.config.corpus import NAME, corpus_files
from termloom.config.home import Home, write_private
from termloom.errors import TermloomError, UsageError
from termloom.store import review_copies
from termloom.store.mongo import DATABASE_PREFIX, open_corpus
from termloom.store.review_copies import CollectionCopy

FORMAT_VERSION = 1
JSON = json_util.RELAXED_JSON_OPTIONS.with_options(tz_aware=True)
KEPT = "changed since the backup, so kept; --replace undoes the changes"

CorpusName = Annotated[str, StringConstraints(pattern=f"^{NAME.pattern}$")]
CollectionName = Annotated[str, StringConstraints(pattern=rf"^{review_copies.PREFIX}[\w.-]*$")]


class Backup(BaseModel):
    format_version: int = FORMAT_VERSION
    files: dict[CorpusName, bytes]
    reviews: dict[CorpusName, dict[CollectionName, CollectionCopy]]


def back_up(home: Home, uri: str, file: Path, only: str | None = None) -> Backup:
    def wanted(name: str) -> bool:
        return bool(NAME.fullmatch(name)) and only in (None, name)

    if file.exists():
        raise UsageError(f"{file} exists; name a new file")
    if not file.parent.is_dir():
        raise UsageError(f"there is no folder {file.parent}; make it first")
    files = corpus_files(home.corpora)
    backup = Backup(
        files={name: files[name].read_bytes() for name in filter(wanted, files)}, reviews={}
    )
    # Ask MongoDB for the names, because reviews stay there when a corpus file is deleted.
    with open_corpus(uri, "") as database:
        databases = database.client.list_database_names()
    ours = (name[len(DATABASE_PREFIX) :] for name in databases if name.startswith(DATABASE_PREFIX))
    for name in filter(wanted, ours):
        with open_corpus(uri, name) as database:
            if copy := review_copies.take(database):
                backup.reviews[name] = copy
    write_private(file, json_util.dumps(dict(backup), json_options=JSON))
    return backup


def restore(home: Home, uri: str, file: Path, *, replace: bool) -> Iterator[str]:
    """Restore what is missing; with `replace`, also what has changed. Yields a line for each."""
    backup = _read(file)
    for name, saved in backup.reviews.items():
        with open_corpus(uri, name) as database:
            current = review_copies.take(database)
            changed = not review_copies.holds(saved, current)
            same = not changed and review_copies.holds(current, saved)
            if not same and (replace or not changed):
                review_copies.put(database, saved)
        yield f"Reviews of {name}: {_outcome(same, changed, replace)}"
    present = corpus_files(home.folder("corpora"))
    for name, content in backup.files.items():
        same = name in present and present[name].read_bytes() == content
        changed = name in present and not same
        if not same and (replace or not changed):
            write_private(present.get(name, home.corpora / f"{name}.yaml"), content)
        yield f"Corpus file of {name}: {_outcome(same, changed, replace)}"


def _outcome(same: bool, changed: bool, replace: bool) -> str:
    return "as in the backup" if same else KEPT if changed and not replace else "restored"


def _read(file: Path) -> Backup:
    try:
        content = json_util.loads(file.read_bytes(), json_options=JSON)
        if content["format_version"] > FORMAT_VERSION:
            raise TermloomError(f"{file} was written by a newer Termloom; upgrade this one")
        return Backup.model_validate(content)
    except OSError as error:
        raise TermloomError(f"cannot read {file} ({error.strerror}); check the path") from None
    except (ValueError, TypeError, KeyError, BSONError):
        raise TermloomError(
            f"{file} is not a whole backup; name a file that `termloom backup` wrote"
        ) from None
