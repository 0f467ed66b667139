"""RAKE: a phrase scores Σ deg(w)/freq(w) over its words.

Rose, Engel, Cramer and Cowley (2010).
"""

from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from termloom.config.options import USUAL_WORDS
from termloom.methods.keywords.job import SCORED, Job, content_words
from termloom.text.languages import Language
from termloom.text.phrases import written
from termloom.text.tokens import encode

_PHRASES = pl.Schema({"doc": pl.Int64, "phrase": pl.String, "frequency": pl.Int64})
# No token holds a tab, though one may hold a space: "E. coli".
_GAP = "\t"


def score(job: Job) -> nw.LazyFrame:
    longest = job.options.max_words or USUAL_WORDS
    find = partial(_phrases, job.language, job.stop_words(), longest)
    phrases = job.engine.map_batches(
        job.documents.select("doc", "text"), find, _PHRASES, text="text"
    )
    return job.engine.map_groups([phrases], "doc", partial(_score, job.language), SCORED)


def _phrases(
    language: Language, stop_words: frozenset[str], max_words: int, passages: pl.DataFrame
) -> pl.DataFrame:
    tokens, content = content_words(passages["text"], language, stop_words)
    first = np.flatnonzero(content & ~tokens.after(content))
    length = np.flatnonzero(content & ~tokens.before(content)) - first + 1
    tables = []
    for words in range(1, max_words + 1):
        start = first[length == words]
        run = [tokens.folded.gather(tokens.word[start + n]) for n in range(words)]
        phrase = pl.concat_str(run, separator=_GAP)
        tables.append(pl.select(doc=passages["doc"].gather(tokens.row[start]), phrase=phrase))
    return pl.concat(tables).group_by("doc", "phrase").len("frequency")


def _score(language: Language, phrases: pl.DataFrame) -> pl.DataFrame:
    # A long document is split into passages, so add up their counts.
    phrases = phrases.group_by("doc", "phrase").agg(pl.col("frequency").sum())
    split = phrases["phrase"].str.split(_GAP)
    length = split.list.len().to_numpy().astype(np.int64)
    owner = np.repeat(np.arange(len(phrases)), length)
    uses = phrases["frequency"].to_numpy()[owner]
    members = pl.DataFrame(
        {
            "doc": phrases["doc"].gather(owner),
            "word": encode(split.explode())[1],
            "freq": uses,
            "deg": uses * length[owner],
        }
    )
    ratio = members.select((pl.col("deg").sum() / pl.col("freq").sum()).over("doc", "word"))
    scored = phrases.with_columns(
        keyword=written(phrases["phrase"].str.replace_all(_GAP, " ", literal=True), language),
        words=length,
        score=np.bincount(owner, ratio.to_series().to_numpy()),
    )
    if language.spaced:
        return scored
    # Without spaces, one string may have been cut into words in two ways. Merge those rows.
    return scored.group_by("doc", "keyword").agg(
        pl.col("words", "score").max(), pl.col("frequency").sum()
    )
