"""Termhood: a document's own candidates, by the corpus's evidence and their use in the document.

docs/keywords.md explains each signal.
"""

import narwhals as nw

from termloom.engines.translation import translated_once
from termloom.methods.keywords.job import Job
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.metrics import termhood
from termloom.methods.terms.metrics.shared import weighted_sum

# A term's first position is capped at this many characters: all later positions score the same.
OPENING = 3000
_USE = ["doc", "concept"]
# Nesting is slow to count, and a document's own `whole` uses already tell a fragment.
_TERM_SIGNALS = [name for name in termhood.SIGNALS if name != "nesting"]

# What the corpus says of a term, the same in every document.
CORPUS_SIGNALS: list[tuple[float, nw.Expr]] = [
    (0.5, nw.col("score")),
    (0.25, nw.col("cohesion")),
    (-0.6, nw.col("documents").log()),
    (1.25, nw.col("content_words").clip(1, 3).log()),
    (-1.5, (nw.col("words") > nw.col("content_words")).cast(nw.Float64)),
    (-2.0, nw.col("adjectival") / nw.col("spelt_out")),
]
DOCUMENT_SIGNALS: list[tuple[float, nw.Expr]] = [
    (0.5, nw.col("whole").log()),
    # Only a long document repeats a phrase this often, and there it is the best sign of all.
    (0.5, (nw.col("whole") / 3).log().clip(lower_bound=0.0)),
    (1.5, nw.col("whole") / nw.col("frequency")),
    (0.25, nw.col("in_title").cast(nw.Float64)),
    (-0.35, (1 + nw.col("first") / 100).log()),
]


def score(job: Job) -> nw.LazyFrame:
    evidence = job.evidence
    assert evidence
    terms = job.engine.keep(_priors(termhood.score(evidence, _TERM_SIGNALS)))
    return _with_score(_in_documents(evidence).join(terms, on="concept"))


@translated_once
def _priors(terms: nw.LazyFrame) -> nw.LazyFrame:
    return terms.select("concept", "words", prior=weighted_sum(CORPUS_SIGNALS))


@translated_once
def _with_score(rows: nw.LazyFrame) -> nw.LazyFrame:
    rows = rows.with_columns(in_title=nw.col("first") < nw.col("title_length"))
    return rows.with_columns(score=nw.col("prior") + weighted_sum(DOCUMENT_SIGNALS))


def _in_documents(evidence: Evidence) -> nw.LazyFrame:
    """The terms that a document uses as a `whole` phrase, and not only as a piece of one."""
    uses = evidence.uses.select(*_USE, "part", "start", "spelling", "traits", "acronym")
    uses = evidence.engine.keep(_described(uses))
    titles = evidence.documents.filter(nw.col("part") == 0).select("doc", "title_length")
    return _counts(uses).join(_spellings(uses), on=_USE).join(titles, on="doc")


@translated_once
def _described(uses: nw.LazyFrame) -> nw.LazyFrame:
    first = nw.when(nw.col("part") == 0).then(nw.col("start")).otherwise(OPENING)
    return uses.select(
        *_USE,
        whole=(Trait.OPENS.holds() & Trait.ENDS.holds()).cast(nw.Int64),
        keyword="spelling",
        first=first.clip(upper_bound=OPENING),
        vote=(~nw.col("acronym")).cast(nw.Int64),
    )


@translated_once
def _counts(uses: nw.LazyFrame) -> nw.LazyFrame:
    return (
        uses.group_by(_USE)
        .agg(nw.col("whole").sum(), nw.col("first").min(), frequency=nw.len())
        .filter(nw.col("whole") > 0)
    )


@translated_once
def _spellings(uses: nw.LazyFrame) -> nw.LazyFrame:
    """The commonest spelling that is not an acronym.

    On a tie, one that starts in lower case wins, since a capital may only mark a sentence's start.
    """
    lower_case = nw.col("keyword").str.contains(r"^\p{Ll}").cast(nw.Int64)
    return (
        uses.filter(nw.col("whole") > 0)
        .group_by(*_USE, "keyword")
        .agg(nw.col("vote").sum())
        .with_columns(vote=2 * nw.col("vote") + lower_case)
        .filter(nw.col("vote") == nw.col("vote").max().over(_USE))
        .group_by(_USE)
        .agg(nw.col("keyword").min())
    )
