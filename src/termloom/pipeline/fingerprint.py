"""Digests of everything that a result depends on, so that a refresh redoes only what it must.

Parsed files and tagged passages are slow to make, so each of these caches has a version that is
raised by hand. tests/pipeline/test_cache_versions.py fails when a change needs a new one. Counting
and scoring are redone after any change to the package.
"""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path
from uuid import uuid4

from termloom.config.options import Options
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.word_lists import WordLists
from termloom.sources.files import distinct, find_files

# Raise this when the same file gives other documents.
READING_VERSION = 3
# Raise this when the same passage gives other occurrences, or other rows of a segment's indexes.
TAGGING_VERSION = 3

_PACKAGE = Path(__file__).parent.parent
# These change no row, or are compared by the files that they name.
_NOT_COMPARED = {"schedule", "keep_runs", "sources", "pubmed", "reference", "target_source"}


def reading_fingerprint(options: Options) -> str:
    """Changes when the same file could give other documents."""
    fields = {"language", "text_column", "split", "encoding"}
    return _digest(READING_VERSION, options.model_dump_json(include=fields), library_versions())


def tagging_fingerprint(matcher: Matcher) -> str:
    """Changes when the same passage could give other occurrences."""
    code, tagger = matcher.language.code, matcher.tagger
    analysers = {"zh": ["rjieba"], "ja": ["fugashi", "ipadic"]}.get(code, [])
    spacy = (
        ["spacy", tagger.name.removeprefix("spacy:")] if tagger.name.startswith("spacy:") else []
    )
    return _digest(
        TAGGING_VERSION,
        code,
        tagger.model or tagger.name,
        *(file.read_bytes() for file in sorted(_PACKAGE.glob(f"text/*/{code}.parquet"))),
        _versions([*analysers, *spacy]),
        matcher.filters.lines,
        matcher.stated_terms,
        sorted(matcher.stop_keys),
        matcher.max_words,
        matcher.neighbours,
    )


def run_fingerprint(corpus: Options, lists: WordLists) -> str:
    """Changes when the same documents could give other rows."""
    # These sources are read whole whenever anything has changed.
    others = [source for source in (corpus.reference, corpus.target_source) if source]
    return _digest(
        code_fingerprint(),
        tagging_fingerprint(Matcher.from_options(corpus, lists)),
        corpus.model_dump_json(exclude=_NOT_COMPARED),
        lists,
        # A file with no stamp may have changed at any time.
        [
            [(file.name, file.stamp or uuid4()) for file in distinct(find_files([source]))]
            for source in others
        ],
    )


def code_fingerprint() -> str:
    """Changes with any change to the package or its libraries."""
    return _digest(package_digest(), library_versions())


@cache
def package_digest() -> str:
    files = sorted(file for file in _PACKAGE.rglob("*.*") if file.suffix in (".py", ".parquet"))
    return _digest(*(file.read_bytes() for file in files))


@cache
def library_versions() -> list[str]:
    """The versions of Termloom's required libraries, which include the file parsers."""
    required = (line for line in requires("termloom") or [] if "extra ==" not in line)
    return _versions(re.split(r"[^\w.-]", line)[0] for line in required)


def _versions(names: Iterable[str]) -> list[str]:
    found = []
    for name in names:
        with suppress(PackageNotFoundError):
            found.append(f"{name} {version(name)}")
    return found


def _digest(*parts: object) -> str:
    encoded = (part if isinstance(part, bytes) else ascii(part).encode() for part in parts)
    return blake2b(b"".join(blake2b(part).digest() for part in encoded), digest_size=8).hexdigest()
