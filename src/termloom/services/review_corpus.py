"""Finding the corpus that the arguments of `termloom review` mean, or adding it."""

import os
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from termloom.config.corpus import (
    NAME,
    NOT_A_PATH,
    absolute,
    corpus_files,
    read_corpus_file,
    save_corpus,
    valid_name,
    with_absolute_paths,
)
from termloom.config.home import Home
from termloom.errors import TermloomError, UsageError
from termloom.methods.terms.metrics import DEFAULT_METRICS
from termloom.pipeline.corpus import Corpus, define_corpus, load_corpus
from termloom.services.corpora import check_corpus
from termloom.sources.locations import redacted

# Each further metric would add a third to the wait for the first page, and review needs only one.
NEW_CORPUS = {"metrics": DEFAULT_METRICS[:1]}
_NAME_LENGTH = 44  # leaves room for a number


@dataclass(frozen=True)
class Chosen:
    name: str
    new: bool = False  # nothing was stored under this name before
    saved: Path | None = None  # its file, if that was written just now
    instead_of: str | None = None  # the name that it would have had, if that was taken


def choose_corpus(
    home: Home,
    paths: list[str],
    name: str | None,
    settings: dict[str, Any],
    *,
    replace: bool,
    has_data: Callable[[str], bool],
) -> Chosen:
    files = corpus_files(home.corpora)
    if name is None and _is_a_name(paths):
        name, paths = paths[0], []
    given = settings | {"sources": [_normalised(path) for path in paths]} if paths else settings
    name = valid_name(name) if name else _with_these_sources(files, given["sources"])
    if name in files:
        return _resume(home, files[name], given, replace)
    if not paths:
        known = f", or choose from {', '.join(files)}" if files else ""
        raise UsageError(f"there is no folder or corpus {name!r}; check the path{known}")

    wanted = name or _name_of(given["sources"])
    corpus = define_corpus(NEW_CORPUS | given | {"name": wanted}, Path.cwd())
    check_corpus(corpus)
    if name is None:
        names = (f"{wanted}-{number}" if number > 1 else wanted for number in count(1))
        name = next(each for each in names if each not in files and not has_data(each))
    elif has_data(name):
        if not replace:
            raise UsageError(
                f"the terms and reviews of an earlier corpus called {name} are still stored; "
                f"delete them with `termloom remove {name}`, or add --replace to keep them"
            )
        return Chosen(name, saved=save_corpus(home, corpus, replace=False))
    file = save_corpus(home, corpus.model_copy(update={"name": name}), replace=False)
    return Chosen(name, new=True, saved=file, instead_of=wanted if name != wanted else None)


def _is_a_name(paths: list[str]) -> bool:
    """A folder comes first: each client's files may be in a folder that is called "docs"."""
    return len(paths) == 1 and bool(NAME.fullmatch(paths[0])) and not Path(paths[0]).exists()


def _resume(home: Home, file: Path, given: dict[str, Any], replace: bool) -> Chosen:
    if not given:
        load_corpus(file)  # names a fault in the file
        return Chosen(file.stem)
    stored = with_absolute_paths(read_corpus_file(file), file.parent)
    wanted = define_corpus(stored | given, Path.cwd())
    if not replace:
        if changed := _differences(load_corpus(file), wanted, given):
            raise UsageError(
                f"the corpus {file.stem} has another value of {' and '.join(changed)}; add "
                "--replace to change it and keep its reviews, or give another --name"
            )
        return Chosen(file.stem)
    check_corpus(wanted)
    return Chosen(file.stem, saved=save_corpus(home, wanted, replace=True))


def _differences(current: Corpus, wanted: Corpus, settings: Iterable[str]) -> list[str]:
    def value(corpus: Corpus, setting: str) -> Any:
        special = {"sources": _places(corpus.sources), "language": corpus.language_code}
        return special.get(setting, getattr(corpus, setting))

    return [setting for setting in settings if value(current, setting) != value(wanted, setting)]


def _with_these_sources(files: dict[str, Path], sources: list[str]) -> str | None:
    """Of several corpora with the same sources, the one that is named after them."""
    usual = _name_of(sources)
    for name in sorted(files, key=lambda name: name != usual):
        with suppress(TermloomError, TypeError):  # a faulty file of another corpus
            stored = with_absolute_paths(read_corpus_file(files[name]), files[name].parent)
            if _places(stored.get("sources") or ()) == _places(sources):
                return name
    return None


def _normalised(source: str) -> str:
    if source == "-" or NOT_A_PATH.match(source):
        return source
    return os.path.normpath(absolute(source, Path.cwd()))


def _places(sources: Iterable[str]) -> set[str]:
    return {each if NOT_A_PATH.match(each) else os.path.realpath(each) for each in sources}


def _name_of(sources: list[str]) -> str:
    """The name of the one source, or else of the folder that holds the first."""
    path = Path(redacted(sources[0]))
    if len(sources) > 1 or re.search(r"[*?]", path.name):
        path = path.parent
    title = unicodedata.normalize("NFKD", (path.name if path.is_dir() else path.stem).casefold())
    words = re.findall(r"[a-z0-9_]+", "".join(c for c in title if not unicodedata.combining(c)))
    return "-".join(words).lstrip("_-")[:_NAME_LENGTH] or "corpus"
