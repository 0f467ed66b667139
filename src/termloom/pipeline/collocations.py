"""One whole run of collocations, with no lake and no MongoDB: for the command and the library."""

from collections.abc import Sequence
from dataclasses import dataclass

import narwhals as nw

from termloom import progress
from termloom.engines import Engine
from termloom.methods.collocations import PAIR_METRICS, ranking
from termloom.methods.collocations.counts import Counts, count_text
from termloom.methods.collocations.ngrams import count_ngrams
from termloom.methods.collocations.options import CollocationOptions
from termloom.pipeline.extract import Reader
from termloom.pipeline.tagging import confirm_language
from termloom.sources import Reading, SetAside
from termloom.text.keys import pair_form


@dataclass(frozen=True)
class Collocations:
    rows: nw.LazyFrame
    words: int
    min_frequency: int
    set_aside: list[SetAside]
    reading: Reading | None  # None for n-gram files
    boilerplate: int  # the pairs hidden as such

    def warnings(self) -> list[str]:
        return [str(file) for file in self.set_aside]


def from_text(read: Reader, options: CollocationOptions, engine: Engine) -> Collocations:
    reading = read(options, engine)
    confirm_language(reading.documents, options, engine)
    progress.begin("Counting")
    sifted = options.favours_rare and not options.min_frequency
    counts = count_text(reading.documents, options, engine, contexts=sifted)
    return _ranked(counts, options, engine, reading.set_aside, reading)


def from_ngrams(paths: Sequence[str], options: CollocationOptions, engine: Engine) -> Collocations:
    progress.begin("Counting")
    counts, set_aside = count_ngrams(paths, options, engine)
    return _ranked(counts, options, engine, set_aside)


def _ranked(
    counts: Counts,
    options: CollocationOptions,
    engine: Engine,
    set_aside: list[SetAside],
    reading: Reading | None = None,
) -> Collocations:
    minimum = ranking.min_frequency(counts, options, options.favours_rare)
    pairs = ranking.shown(counts, options, minimum, engine)
    hidden = 0
    if counts.contexts is not None:
        pairs = ranking.with_boilerplate(pairs, counts, options, engine)
        hidden = engine.collect(pairs.filter(nw.col("boilerplate")).select(nw.len())).item()
        pairs = pairs.filter(~nw.col("boilerplate"))
    if options.word is not None:
        word = options.word if options.ngrams else pair_form(options.word, options.language_code)
        pairs = ranking.around(pairs, word, options.direction)
    top = options.top if isinstance(options.top, int) else None
    rows = ranking.rank(pairs, PAIR_METRICS[options.metric], top).sort("rank")
    return Collocations(rows, counts.words, minimum, set_aside, reading, hidden)
