"""The library's functions."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from narwhals.dependencies import is_pandas_series

from termloom import sources
from termloom.engines.choice import choose_engine, spark_session_of
from termloom.errors import UsageError
from termloom.forks import require_threads
from termloom.methods.terms.options import ExtractOptions
from termloom.pipeline.extract import extract_rows
from termloom.pipeline.ingest import Reader


def extract(texts_or_paths: Any, **options: Any) -> Any:
    """Rank the terms of a corpus.

    `texts_or_paths` is a `Path`, a list of `Path`s (files and folders) or of `str`s (texts), a
    mapping of ids to texts, or a Polars, pandas or Spark DataFrame. The options are those of
    `termloom extract`. The result is a Polars DataFrame, or a Spark one for Spark input.

    >>> extract(["The fuel cell stack is hot.", "A fuel cell is quiet."], metric="c_value")
    """
    return _run(extract_rows, texts_or_paths, ExtractOptions.parse(options))


def keywords(texts_or_paths: Any, **options: Any) -> Any:
    """Rank the keywords of each document, or with `scope` of each category.

    Input and result are as for `extract`. The options are those of `termloom keywords`.

    >>> keywords(["The fuel cell stack is hot.", "A heat pump is quiet."], metric="rake", top=3)
    """
    from termloom.methods.keywords.options import KeywordOptions
    from termloom.pipeline.keywords import find_keywords

    return _run(find_keywords, texts_or_paths, KeywordOptions.parse(options))


def collocations(texts_or_paths: Any, **options: Any) -> Any:
    """Rank the pairs of neighbouring words in a corpus, or with `ngrams=True` in count files.

    Input and result are as for `extract`. The options are those of `termloom collocations`.

    >>> collocations(["Heavy rain fell.", "We saw heavy rain."], word="rain", direction="left")
    """
    from termloom.methods.collocations.options import CollocationOptions
    from termloom.pipeline.collocations import from_ngrams, from_text

    settings = CollocationOptions.parse(options)
    if settings.ngrams:
        return _run(from_ngrams, texts_or_paths, settings, _paths)
    return _run(from_text, texts_or_paths, settings)


def concordance(term: str, texts_or_paths: Any, **options: Any) -> Any:
    """Every use of a term or phrase, with the words on its left and on its right.

    Input and result are as for `extract`. The options are those of `termloom concordance`.

    >>> concordance("fuel cell", ["The fuel cell is hot.", "Fuel cells are quiet."], sort="right")
    """
    from termloom.methods.concordance.options import ConcordanceOptions
    from termloom.pipeline.concordance import find_lines

    return _run(find_lines, texts_or_paths, ConcordanceOptions.parse({"term": term, **options}))


def check(texts_or_paths: Any, **options: Any) -> Any:
    """The uses that break a glossary: the file `glossary`, or that of the platform's `corpus`.

    Input and result are as for `extract`. The options are those of `termloom check`.

    >>> check(["Add it to the whitelist."], glossary="glossary.csv")  # doctest: +SKIP
    """
    from termloom.pipeline.glossary_check import find_breaches
    from termloom.services.glossaries import prepare_check

    settings, rules = prepare_check(options)
    return _run(partial(find_breaches, rules), texts_or_paths, settings)


def _run(job: Callable[..., Any], source: Any, settings: Any, opener: Any = None) -> Any:
    require_threads()
    session = spark_session_of(source)
    engine = choose_engine(settings.engine, session)
    result = job((opener or _reader)(source), settings, engine)
    for message in result.warnings:
        warnings.warn(message, stacklevel=3)
    return result.rows.to_native() if session else engine.collect(result.rows)


def _reader(source: Any) -> Reader:
    if isinstance(source, str | bytes):
        raise UsageError("a lone string could be text or a path; pass [text] or Path(path)")
    if isinstance(source, Mapping):
        return partial(sources.documents_from_texts, source.values(), ids=source.keys())
    if is_pandas_series(source) and _has_ids(source):
        return partial(sources.documents_from_texts, source, ids=source.index)
    if hasattr(source, "columns"):
        return partial(sources.documents_from_frame, source)
    if not isinstance(source, os.PathLike | Iterable):
        raise UsageError(f"cannot read {type(source).__name__}; pass texts, Paths or a DataFrame")
    items: list[Any] = [source] if isinstance(source, os.PathLike) else list(source)
    paths = [os.fspath(item) for item in items if isinstance(item, os.PathLike)]
    if not paths:
        return partial(sources.documents_from_texts, items)
    if len(paths) < len(items):
        raise UsageError("the list mixes paths and texts; pass only Paths or only strings")
    return partial(sources.read_documents, paths)


def _has_ids(series: Any) -> bool:
    """An unnamed index of integers only counts the rows, and files have their own ids."""
    labelled = any(series.index.names) or series.index.dtype.kind not in "iu"
    return labelled and not any(isinstance(item, os.PathLike) for item in series)


def _paths(source: Any) -> list[str]:
    items = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(item, os.PathLike) for item in items):
        raise UsageError("n-gram counts are read from files; pass a Path or a list of Paths")
    return [os.fspath(item) for item in items]
