"""The shared counts, from n-gram files."""

from collections.abc import Sequence
from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.errors import TermloomError
from termloom.methods.collocations.counts import Counts, with_words
from termloom.methods.collocations.ngram_files import GRAMS, LONGEST, read_grams, slot
from termloom.sources.files import distinct, find_files
from termloom.sources.summary import SetAside, at_lines
from termloom.text.languages import find_language
from termloom.text.phrases import WORD
from termloom.text.taggers import Tagger, choose_tagger
from termloom.text.tags import TAG, UPOS
from termloom.text.tokeniser import tokenise

_WORDS = pl.Schema({"word": pl.String, "uses": pl.Int64, "counted": pl.Boolean, "tag": pl.String})
# Google Books marks sentences and tags as in "_START_". "<S>" is no word anyway.
_MARKER = "^_.*_$"
_uses, _slot = nw.col("uses"), nw.col("slot")


def count_ngrams(
    sources: Sequence[str], options: Options, engine: Engine
) -> tuple[Counts, list[SetAside]]:
    tagger = choose_tagger(options.tagger, options.language_code)
    files = distinct(find_files(sources))

    def read(lengths: range) -> nw.LazyFrame:
        return engine.map_tasks(files, partial(read_grams, lengths, options.encoding), GRAMS)

    short = engine.keep(read(range(1, 3)))
    set_aside = _set_aside(short, options, engine)
    unigrams, pairs = short.filter(_slot == slot(1)), short.filter(_slot == slot(2))
    if engine.collect(pairs.head(1)).is_empty():
        longer = read(range(3, LONGEST + 1)).drop_nulls("slot")
        pairs = engine.keep(longer.group_by("slot", "left", "right").agg(_uses.sum()))
        frequencies = pairs.group_by("left", "right").agg(frequency=_uses.max())
    else:
        frequencies = pairs.group_by("left", "right").agg(frequency=_uses.sum())
    if engine.collect(pairs.head(1)).is_empty():
        cause = ": ".join(set_aside[0]) if set_aside else "give files of two or more words a line"
        raise TermloomError(f"the n-gram files hold no pair; {cause}")

    tag = partial(_tagged, options, tagger)
    words = engine.keep(engine.map_batches(_words(unigrams, pairs), tag, _WORDS))
    totals = engine.collect(words.group_by("counted").agg(_uses.sum())).sort("counted")
    rows = with_words(frequencies, words.drop("counted")).with_columns(
        pattern=nw.concat_str("left_tag", "right_tag", separator=" ")
    )
    total = totals["uses"][-1] if len(totals) else 0
    return Counts(engine.keep(rows.drop("left_tag", "right_tag")), total, False), set_aside


def _words(unigrams: nw.LazyFrame, pairs: nw.LazyFrame) -> nw.LazyFrame:
    """Each word's `uses`, and whether that number was `counted` in a unigram file.

    For any other word, its pairs are summed for each slot (n-gram length and position), and the
    largest sum is taken. A use appears at most once in a slot, so none is counted twice.
    """
    sides = [
        pairs.group_by("slot", side).agg(_uses.sum()).select("uses", word=side)
        for side in ("left", "right")
    ]
    least = nw.concat(sides).group_by("word").agg(least=_uses.max())
    counted = unigrams.select("uses", word="left").group_by("word").agg(_uses.sum())
    return counted.join(
        least.rename({"word": "other"}), left_on="word", right_on="other", how="full"
    ).select(
        word=nw.coalesce("word", "other"),
        uses=nw.coalesce("uses", "least"),
        counted=~_uses.is_null(),
    )


def _tagged(options: Options, tagger: Tagger, rows: pl.DataFrame) -> pl.DataFrame:
    """The rows that are words. With no sentence to go by, each has the tag that it has alone."""
    word = pl.col("word")
    rows = rows.filter(word.str.contains(WORD), ~word.str.contains(_MARKER))
    tags = np.full(len(rows), TAG["X"])
    tokens = tokenise(rows["word"], find_language(options.language_code))
    if len(tokens):
        untagged = pl.repeat(None, len(rows), dtype=pl.String, eager=True)
        tags[tokens.row[tokens.opens]] = tagger.tag(tokens, rows["word"], untagged)[tokens.opens]
    if not (options.language or options.tagger):
        # English is only assumed, and its tagger knows no other script.
        tags[~rows["word"].str.contains(r"[\p{Latin}0-9]").to_numpy()] = TAG["X"]
    return rows.with_columns(tag=pl.Series(UPOS).gather(tags))


def _set_aside(grams: nw.LazyFrame, options: Options, engine: Engine) -> list[SetAside]:
    faults = grams.drop_nulls("fault").group_by("file", "fault")
    table = engine.collect(faults.agg(nw.col("line").min(), _uses.sum())).sort("file", "fault")
    found = []
    for file, fault, line, lines in table.select("file", "fault", "line", "uses").iter_rows():
        if line is None:
            # The file could not be read to its end, and partial counts would make every score
            # wrong.
            raise TermloomError(f"{file}: {fault}")
        found.append(SetAside(file, at_lines(line, lines, fault)))
    if found and options.strict:
        raise TermloomError(f"--strict stopped at {': '.join(found[0])}")
    return found
