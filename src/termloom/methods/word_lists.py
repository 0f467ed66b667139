"""The user's own lists: stop words, terms to leave out, context words, gold terms."""

from pathlib import Path

import polars as pl

from termloom.errors import UsageError
from termloom.text.capitals import normalise_case
from termloom.text.keys import word_keys
from termloom.text.languages import Language
from termloom.text.tokeniser import tokenise


def decode(name: str, data: bytes) -> str:
    from termloom.config.options import Options
    from termloom.sources import decoding
    from termloom.sources.records import Content, UnreadableError

    try:
        return decoding.decode(Content(name, data, Options()))
    except UnreadableError:
        raise UsageError(f"{name} is not a text file; save it as plain text") from None


def read_text(path: Path) -> str:
    return decode(str(path), _contents(path))


def read_entries(path: Path) -> pl.Series:
    """Empty lines and lines that start with # are skipped."""
    from termloom.glossary.importing import plain_lines

    return pl.Series(plain_lines(read_text(path)), dtype=pl.String)


def read_word_list(path: Path, language: str = "") -> pl.Series:
    """One entry a line; or the terms of a table or termbase, with their variants and acronyms."""
    from termloom.glossary.importing import read_spellings

    return pl.Series(read_spellings(str(path), _contents(path), language), dtype=pl.String)


def _contents(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except (FileNotFoundError, IsADirectoryError):
        raise UsageError(f"there is no file {path}; check the path") from None


def term_keys(terms: pl.Series, language: Language) -> pl.Series:
    """The key that each of these spellings has in running text."""
    tokens = normalise_case(tokenise(terms, language), language).tokens
    keys = pl.DataFrame({"row": tokens.row, "key": word_keys(tokens.words, language)[tokens.word]})
    joined = keys.filter(pl.col("key") != "").group_by("row").agg(pl.col("key").str.join(" "))
    return pl.repeat("", len(terms), eager=True).scatter(joined["row"], joined["key"])


def read_keys(path: Path | None, language: Language) -> frozenset[str]:
    return frozenset(term_keys(read_word_list(path, language.code), language) if path else ())
