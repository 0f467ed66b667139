"""From units and the uses of terms to each use's translation.

The units are dealt into shards of a bounded size, and each shard is aligned on its own. So time
grows in step with the corpus, a worker holds one shard's model, and the driver holds none.
"""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import ceil

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.candidates.evidence import Evidence
from termloom.methods.terms.candidates.occurrences import Matcher
from termloom.methods.terms.tables import OCCURRENCES
from termloom.methods.terms.translations.alignment import align_words
from termloom.methods.terms.translations.describing import describe_phrases, describe_uses
from termloom.methods.terms.translations.phrases import likeliest_phrases
from termloom.methods.terms.translations.tables import LINKS, UNITS
from termloom.methods.terms.translations.words import read_side
from termloom.sources.tables import DOCUMENTS
from termloom.text.languages import Language

# A shard holds at most about this many bytes of text, and this many pairs of a source word and a
# target word, which take the memory. That is some 4,000 long sentences, or 30,000 short ones.
SHARD_BYTES, SHARD_WORD_PAIRS = 3_000_000, 5_500_000
WORD_BYTES = 5.5
_USE = pl.Struct(
    {
        "concept": pl.String,
        "acronym": pl.Boolean,
        "start": pl.Int32,
        "end": pl.Int32,
        "traits": OCCURRENCES["traits"],
    }
)
_SPAN = ["row", "start", "end"]
_SIZES = pl.Schema({"size": pl.Int64, "product": pl.Int64})
# One shuffle carries both the units and, in rows of their own, the uses of each passage.
_MIXED = pl.Schema({**UNITS, "uses": pl.List(_USE), "shard": pl.Int64()})


def link_uses(units: nw.LazyFrame, evidence: Evidence, target: Matcher) -> nw.LazyFrame:
    """The rows of `LINKS`. `target` finds the candidates of the translations.

    Hidden terms are linked too, or the terms inside them would take their translations.
    """
    engine = evidence.engine
    deal = partial(_with_shard, _shard_count(units, engine))
    # The unpacked uses get no name here, so that their memory is free before the shards need it.
    mixed = [
        engine.map_batches(part, lambda rows: deal(_packed(rows)), _MIXED)
        for part in evidence.uses.parts("doc", "part", "passage", *_USE.to_schema())
    ]
    mixed.append(engine.map_batches(units, deal, _MIXED))
    return engine.map_groups(
        mixed, "shard", partial(_link_shards, evidence.language, target), LINKS
    )


def _shard_count(units: nw.LazyFrame, engine: Engine) -> int:
    sizes = engine.map_batches(units.select("text", "translation"), _sizes, _SIZES)
    size, product = engine.collect(sizes.select(nw.all().sum())).row(0)
    return ceil(max(size / SHARD_BYTES, product / WORD_BYTES**2 / SHARD_WORD_PAIRS))


def _sizes(units: pl.DataFrame) -> pl.DataFrame:
    """Bytes are counted, as a word has about as many of them in every script."""
    source, target = (pl.col(side).str.len_bytes().cast(pl.Int64) for side in units.columns)
    return units.select(size=(source + target).sum(), product=(source * target).sum())


def _packed(uses: pl.DataFrame) -> pl.DataFrame:
    return uses.group_by("doc", "part", "passage").agg(uses=pl.struct(*_USE.to_schema()))


def _with_shard(shards: int, rows: pl.DataFrame) -> pl.DataFrame:
    # A passage's id is a hash of its text, so file names and their order play no part.
    dealt = rows.with_columns(shard=pl.col("passage") % shards)
    return pl.concat([_MIXED.to_frame(), dealt], how="diagonal_relaxed")


def _link_shards(language: Language, target: Matcher, mixed: pl.DataFrame) -> pl.DataFrame:
    shards = (mixed.filter(shard=shard) for shard in mixed["shard"].unique())
    return pl.concat([LINKS.to_frame(), *(_link(shard, language, target) for shard in shards)])


def _link(shard: pl.DataFrame, language: Language, matcher: Matcher) -> pl.DataFrame:
    units = shard.drop_nulls("unit").select(UNITS.names())
    # A repeated unit is aligned once: its copies would only confirm each other.
    texts = units.select("text", "translation").unique().sort("text", "translation")
    units = units.join(texts.with_row_index("row"), on=["text", "translation"])
    units = units.with_columns(repeat=pl.col("unit") != pl.col("unit").min().over("row"))
    uses = _in_units(shard.drop_nulls("uses"), units)
    if uses.is_empty():
        return LINKS.to_frame()
    # Most corpora are one shard, which would leave the other cores idle.
    with ThreadPoolExecutor(1) as pool:
        tagging = pool.submit(_candidates, texts["translation"], matcher)
        source = read_side(texts["text"], language)
        target = read_side(texts["translation"], matcher.language)
        batches, candidates = align_words(source, target), tagging.result()
    if not batches:
        return LINKS.to_frame()

    # Sentences cut from two passages may be equal and yet have been tagged differently.
    spans = uses.group_by(_SPAN).agg(pl.col("traits").max()).sort(_SPAN)
    chosen = likeliest_phrases(spans, candidates, source, target, batches)
    phrases = describe_phrases(chosen, candidates, texts["translation"], target, matcher.language)
    terms = spans[chosen["use"]]
    found = terms.select(_SPAN).hstack(phrases).hstack(describe_uses(terms, chosen, source, target))
    links = uses.drop("traits").join(found, on=_SPAN).rename({"acronym": "by_acronym"})
    return links.select(LINKS.names()).cast(LINKS)


def _in_units(packed: pl.DataFrame, units: pl.DataFrame) -> pl.DataFrame:
    """The uses that lie in a unit, with their offsets counted from its start."""
    uses = packed.select("doc", "part", "uses").explode("uses").unnest("uses")
    spans = units.drop("passage", "text", "translation").with_columns(
        size=units["text"].str.len_chars()
    )
    placed = uses.sort("start").join_asof(
        spans.sort("offset"),
        left_on="start",
        right_on="offset",
        by=["doc", "part"],
        check_sortedness=False,
    )
    placed = placed.with_columns(pl.col("start", "end") - pl.col("offset"))
    return placed.filter(pl.col("end") <= pl.col("size")).drop("doc", "part", "offset", "size")


def _candidates(texts: pl.Series, matcher: Matcher) -> pl.DataFrame:
    passages = texts.to_frame("text").with_row_index("passage").cast({"passage": pl.Int64})
    plain = {name: pl.lit(None, DOCUMENTS[name]) for name in ("tags", "markup")}
    found = matcher(passages.with_columns(**plain)).drop_nulls("start")
    return found.rename({"passage": "row"})
