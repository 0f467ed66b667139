"""Finding and deleting all that is stored under a corpus's name."""

from collections.abc import Callable
from contextlib import suppress

from termloom.config.corpus import corpus_files
from termloom.config.home import Home
from termloom.errors import TermloomError, UsageError
from termloom.store import experiments, review_copies
from termloom.store.lake import Lake
from termloom.store.mongo import open_corpus


def describe_stored(name: str, mongo_uri: str, lake_root: str) -> list[str]:
    """A line for each kind of data that is stored."""
    lines = []
    with open_corpus(mongo_uri, name) as database:
        if review_copies.take(database):
            lines.append("its reviews: every decision, definition and note")
        if database.list_collection_names():
            lines.append(
                f"its terms, run history and quality reports, in MongoDB's {database.name}"
            )
    if Lake(lake_root, name).holds_data():
        lines.append(f"the lake's copy of its documents, in {Lake(lake_root, name).url()}")
    return lines


def refuse_old_data(
    home: Home,
    name: str,
    mongo_uri: Callable[[], str],
    lake_root: Callable[[], str],
    alternative: str,
) -> None:
    """Raise an error if a new corpus would inherit the data of one whose file was deleted."""
    if name not in corpus_files(home.corpora) and has_stored_data(name, mongo_uri, lake_root):
        raise UsageError(
            f"the documents, terms and reviews of an earlier corpus called {name} are still "
            f"stored; delete them with `termloom remove {name}`, or {alternative}"
        )


def has_stored_data(name: str, mongo_uri: Callable[[], str], lake_root: Callable[[], str]) -> bool:
    """Whether MongoDB or the lake holds data under this name.

    One that cannot be reached counts as empty, so that a corpus can be added while it is down.
    """
    with suppress(TermloomError), open_corpus(mongo_uri(), name) as database:
        if database.list_collection_names():
            return True
    with suppress(TermloomError):
        return Lake(lake_root(), name).holds_data()
    return False


def delete_corpus(home: Home, name: str, mongo_uri: str, lake_root: str) -> None:
    """Delete its file and its data. If this is cut short, it can be run again."""
    for ending in ("yaml", "yml"):
        (home.corpora / f"{name}.{ending}").unlink(missing_ok=True)
    with open_corpus(mongo_uri, name) as database:
        database.client.drop_database(database)
    experiments.delete(mongo_uri, name)
    Lake(lake_root, name).remove_all()
