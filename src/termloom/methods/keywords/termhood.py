"""Termhood: a document's own candidates, by the corpus's evidence and their use in the document.

docs/keywords.md explains each signal.
"""

import narwhals as nw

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
    terms = termhood.score(evidence, _TERM_SIGNALS)
    terms = terms.select("concept", "words", prior=weighted_sum(CORPUS_SIGNALS))
    rows = _in_documents(evidence).join(job.engine.keep(terms), on="concept")
    return rows.with_columns(score=nw.col("prior") + weighted_sum(DOCUMENT_SIGNALS))


def _in_documents(evidence: Evidence) -> nw.LazyFrame:
    """The terms that a document uses as a `whole` phrase, and not only as a piece of one."""
    whole = (Trait.OPENS.holds() & Trait.ENDS.holds()).cast(nw.Int64)
    first = nw.when(nw.col("part") == 0).then(nw.col("start")).otherwise(OPENING)
    uses = evidence.uses.select(*_USE, "part", "start", "spelling", "traits", "acronym").select(
        *_USE,
        whole=whole,
        keyword="spelling",
        first=first.clip(upper_bound=OPENING),
        vote=(~nw.col("acronym")).cast(nw.Int64),
    )
    uses = evidence.engine.keep(uses)
    counts = uses.group_by(_USE).agg(
        nw.col("whole").sum(), nw.col("first").min(), frequency=nw.len()
    )
    spellings = (
        uses.filter(nw.col("whole") > 0)
        .group_by(*_USE, "keyword")
        .agg(nw.col("vote").sum())
        # Choose the commonest spelling that is not an acronym. On a tie, prefer one that starts in
        # lower case, since a capital may only mark the start of a sentence.
        .with_columns(
            vote=2 * nw.col("vote") + nw.col("keyword").str.contains(r"^\p{Ll}").cast(nw.Int64)
        )
        .filter(nw.col("vote") == nw.col("vote").max().over(_USE))
        .group_by(_USE)
        .agg(nw.col("keyword").min())
    )
    titles = evidence.documents.filter(nw.col("part") == 0).select("doc", "title_length")
    return (
        counts.filter(nw.col("whole") > 0)
        .join(spellings, on=_USE)
        .join(titles, on="doc")
        .with_columns(in_title=nw.col("first") < nw.col("title_length"))
    )
