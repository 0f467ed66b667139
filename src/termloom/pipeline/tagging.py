"""From documents to occurrences, for a run in memory and for one in the lake."""

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.config.options import Options
from termloom.engines import Engine
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.candidates.packing import pack, packed_schema
from termloom.tables import DOCUMENTS
from termloom.text.detect import check_language

_TAGGED = pl.Schema({name: DOCUMENTS[name] for name in ("passage", "text", "tags")})
_SAMPLE_PASSAGES = 400
_SAMPLE_CHARACTERS = 100_000


def find_occurrences(
    passages: nw.LazyFrame, matcher: Matcher, engine: Engine, *, packed: bool
) -> nw.LazyFrame:
    progress.begin("Tagging")
    distinct = engine.map_groups([passages.select(*_TAGGED)], "passage", _distinct, _TAGGED)
    found = engine.map_batches(distinct, matcher, matcher.schema, text="text")
    return engine.map_batches(found, pack, packed_schema(matcher.schema)) if packed else found


def _distinct(passages: pl.DataFrame) -> pl.DataFrame:
    return passages.unique("passage")


def tagged_evidence(
    documents: nw.LazyFrame, matcher: Matcher, options: Options, engine: Engine
) -> Evidence:
    """The evidence of documents that are tagged now, with no cache."""
    occurrences = engine.keep(
        find_occurrences(documents, matcher, engine, packed=not engine.in_process)
    )
    return Evidence(engine, options, documents, occurrences)


def confirm_language(documents: nw.LazyFrame, options: Options, engine: Engine) -> None:
    """Refuse text that is plainly not English, unless the user has said what it is."""
    if options.language or options.tagger:
        return
    # Passages go by their hash, so the sample is fair and the same in any file order.
    untagged = documents.filter(nw.col("tags").is_null())
    first = untagged.select("passage", "text").sort("passage").head(_SAMPLE_PASSAGES)
    sample = engine.collect(first.select(nw.col("text").str.head(_SAMPLE_CHARACTERS // 5)))
    sample = sample.filter(pl.col("text").str.len_chars().cum_sum() <= _SAMPLE_CHARACTERS)
    check_language(sample["text"], options.language_code)
