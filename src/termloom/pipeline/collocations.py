"""The stage that selects pairs of words, and `termloom collocations`, which runs it in memory."""

from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.engines import Engine, count_rows
from termloom.methods.collocations import COLLOCATION_METRICS, ranking
from termloom.methods.collocations.counts import Counts, count_text
from termloom.methods.collocations.look_up import Phrase, form_and_key, word_forms
from termloom.methods.collocations.ngrams import count_ngrams
from termloom.methods.collocations.options import CollocationOptions, PairOptions
from termloom.pipeline.ingest import Ingested, Reader, ingest
from termloom.pipeline.tagging import confirm_language
from termloom.pipeline.word_lists import ReadLists, read_word_lists
from termloom.pipeline.workspace import MemoryWorkspace, Workspace
from termloom.text.languages import find_language
from termloom.text.phrases import folded


@dataclass(frozen=True)
class Pairs:
    rows: nw.LazyFrame  # those that no option hides, with a flag `boilerplate`
    counts: Counts
    min_frequency: int


@dataclass(frozen=True)
class Collocations:
    rows: nw.LazyFrame
    words: int
    min_frequency: int
    boilerplate: int  # how many pairs were hidden as boilerplate
    reading: Ingested | None  # None for n-gram files
    warnings: list[str]


def find_pairs(
    workspace: Workspace,
    options: PairOptions,
    counts: Counts | None = None,
    *,
    flag_boilerplate: bool,
    hide_rare: bool,
) -> Pairs:
    """Count the documents' pairs, unless `counts` are given, and apply the options.

    `hide_rare` raises the default minimum frequency, for metrics that rank rare pairs first.
    """
    engine = workspace.engine
    progress.begin("Counting")
    # A user who sets the minimum frequency sees every pair that reaches it.
    contexts = flag_boilerplate and not options.min_frequency
    counts = counts or count_text(workspace.load("documents"), options, engine, contexts=contexts)
    minimum = ranking.min_frequency(counts, options, hide_rare)
    pairs = ranking.visible(counts, options, workspace.result(ReadLists), minimum, engine)
    return Pairs(ranking.with_boilerplate(pairs, counts, options, engine), counts, minimum)


def from_text(read: Reader, options: CollocationOptions, engine: Engine) -> Collocations:
    workspace = MemoryWorkspace(options, engine)
    reading = ingest(workspace, read)
    confirm_language(workspace)
    language = find_language(options.language_code)
    if options.word and (phrase := Phrase.of(options.word, language)):
        counts = count_text(workspace.load("documents"), options, engine, phrase=phrase)
        return _ranked(workspace, options, counts, reading.warnings, phrase.label)
    return _ranked(workspace, options, None, reading.warnings)


def from_ngrams(paths: Sequence[str], options: CollocationOptions, engine: Engine) -> Collocations:
    workspace = MemoryWorkspace(options, engine)
    workspace.record(read_word_lists(options))
    progress.begin("Counting")
    counts, set_aside = count_ngrams(paths, options, engine)
    word = options.word and folded(pl.Series([options.word.strip()])).item()
    return _ranked(workspace, options, counts, list(map(str, set_aside)), word)


def _ranked(
    workspace: Workspace,
    options: CollocationOptions,
    counts: Counts | None,
    warnings: list[str],
    exact: str | None = None,
) -> Collocations:
    """`exact` is how the counts spell `options.word`, if they have it in one form only."""
    rare = options.favours_rare
    pairs = find_pairs(workspace, options, counts, flag_boilerplate=rare, hide_rare=rare)
    rows, hidden = pairs.rows.filter(~nw.col("boilerplate")), 0
    if pairs.counts.contexts is not None:
        hidden = count_rows(pairs.rows.filter(nw.col("boilerplate")), workspace.engine)
    if options.word is not None:
        forms = [exact] if exact else _inflections(workspace, options.word, rows)
        rows = ranking.around(rows, forms, options.direction)
    top = options.top if isinstance(options.top, int) else None
    rows = ranking.rank(rows, COLLOCATION_METRICS[options.metric], top).sort("rank")
    reading = workspace.find(Ingested)
    return Collocations(rows, pairs.counts.words, pairs.min_frequency, hidden, reading, warnings)


def _inflections(workspace: Workspace, word: str, pairs: nw.LazyFrame) -> list[str]:
    engine, language = workspace.engine, find_language(workspace.options.language_code)
    form, key = form_and_key(word, language)
    listed = engine.collect(word_forms(pairs, language, engine).filter(nw.col("key") == key))
    return listed["forms"].item().to_list() if len(listed) else [form, key]
