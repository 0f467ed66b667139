"""From the uses of each concept to its one row."""

from collections.abc import Sequence
from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from termloom.engines import Engine
from termloom.engines.batches import computed
from termloom.methods.terms.candidates.headwords import choose_headwords
from termloom.methods.terms.candidates.traits import COUNTED_TRAITS, Trait
from termloom.methods.terms.tables import STRINGS
from termloom.text.columns import with_values
from termloom.text.languages import Language
from termloom.text.string_index import distinct_pairs
from termloom.text.tokens import Flags, Numbers, encode

FORMS = pl.Schema(
    {
        "concept": pl.String(),
        "acronym": pl.Boolean(),
        "spelling": pl.String(),
        "key": pl.String(),
        "pattern": pl.Int16(),
        # An item for each use.
        "doc": pl.List(pl.Int64),
        "grammar": pl.List(pl.Int8),
        "traits": pl.List(pl.Int32),
    }
)
COUNTS = pl.Schema(
    {
        "concept": pl.String,
        "key": pl.String,
        "term": pl.String,
        "frequency": pl.Int64,
        "documents": pl.Int64,
        "words": pl.Int64,
        "pattern": pl.Int16,
        "variants": STRINGS,
        "acronyms": STRINGS,
        "headword": pl.String,
        # How many uses are not by acronym. Traits are counted on those alone.
        "spelt_out": pl.Int64,
        **{trait.column: pl.Int32 for trait in COUNTED_TRAITS},
    }
)
_NO_STRINGS = pl.Series([[]], dtype=STRINGS)


def as_forms(uses: pl.DataFrame) -> pl.DataFrame:
    """Merge a batch's uses that are written alike, so that each string is shuffled once."""
    lists = ["doc", "grammar", "traits"]
    alike = uses[[name for name in FORMS if name in uses and name not in lists]]
    # A 64-bit hash is quicker to group by than several strings.
    groups = uses.hstack([alike.hash_rows().alias("form")]).lazy().group_by("form")
    return computed(groups.agg(pl.first(*alike.columns), *lists).select(*alike.columns, *lists))


def count_forms(
    forms: Sequence[nw.LazyFrame], engine: Engine, language: Language | None, min_frequency: int
) -> nw.LazyFrame:
    return engine.map_groups(forms, "concept", partial(_count, language, min_frequency), COUNTS)


def _count(language: Language | None, min_frequency: int, forms: pl.DataFrame) -> pl.DataFrame:
    concepts, of_form = encode(forms["concept"])
    sizes = forms["doc"].list.len()
    concept = np.repeat(of_form, sizes.to_numpy())
    by_acronym = np.repeat(forms["acronym"].to_numpy(), sizes.to_numpy())
    traits = forms["traits"].explode().to_numpy()
    # "ACE inhibitor" is used as its long form is, and shows the same traits but for its capitals.
    traits = np.where(by_acronym, traits & ~Trait.CODED.value, traits)
    by_acronym &= traits & Trait.ACRONYM.value > 0
    traits = np.where(by_acronym, 0, traits)
    documents = _once_for_each_document(concept, forms["doc"].explode())

    def total(flags: Flags) -> Numbers:
        return np.bincount(concept.compress(flags), minlength=len(concepts))

    frequency = np.bincount(concept)
    columns = _wording(forms, of_form, sizes.to_numpy(), len(concepts))
    headwords, shown = columns["term"].clone(), frequency >= min_frequency
    if language and shown.any():
        wanted = with_values(forms["spelling", "acronym", "grammar", "traits"], concept=of_form)
        wanted = wanted if shown.all() else wanted.filter(shown[of_form])
        headwords.scatter(np.flatnonzero(shown), choose_headwords(wanted, language))
    return with_values(
        concepts.to_frame("concept"),
        **columns,
        headword=headwords,
        words=columns["key"].str.count_matches(" ", literal=True) + 1,
        frequency=frequency,
        documents=np.bincount(documents),
        spelt_out=total(~by_acronym),
        **{trait.column: total(traits & trait.value > 0) for trait in COUNTED_TRAITS},
    )


def _wording(
    forms: pl.DataFrame, concept: Numbers, uses: Numbers, count: int
) -> dict[str, pl.Series]:
    """How each concept is written. `concept` and `uses` have an item for each form."""
    is_acronym = forms["acronym"].to_numpy()
    long, short = np.flatnonzero(~is_acronym), np.flatnonzero(is_acronym)

    def ranked(column: str, rows: Numbers) -> Numbers:
        return _commonest_first(forms[column], rows, concept, uses)

    def commonest(column: str, ranked_rows: Numbers) -> pl.Series:
        return forms[column][ranked_rows[np.diff(concept[ranked_rows], prepend=-1) > 0]]

    def lists(ranked_rows: Numbers) -> pl.Series:
        return _lists(forms["spelling"][ranked_rows], concept[ranked_rows], count)

    variants = ranked("spelling", long)
    return {
        "key": commonest("key", ranked("key", long)),
        "pattern": commonest("pattern", ranked("pattern", long)),
        "term": commonest("spelling", variants),
        "variants": lists(variants),
        "acronyms": lists(ranked("spelling", short)),
    }


def _once_for_each_document(concept: Numbers, doc: pl.Series) -> Numbers:
    """The uses' concepts, without the repeats in a document."""
    documents, number = encode(doc)
    # Sorting one number for each pair is quicker than hashing pairs.
    pairs = np.sort(concept.astype(np.int64) * len(documents) + number)
    return pairs[np.diff(pairs, prepend=-1) > 0] // max(len(documents), 1)


def _commonest_first(values: pl.Series, rows: Numbers, concept: Numbers, uses: Numbers) -> Numbers:
    """From these `rows`, pick one for each distinct value that a concept has.

    The result is ordered by concept, with the most used value first. Ties are ordered by value.
    """
    # Most concepts have one form, or one value in all their forms, and need none of the choosing.
    is_varied = _is_shared(concept[rows])
    ranked, varied = [rows[~is_varied]], rows[is_varied]
    if len(varied):
        first, place = distinct_pairs(concept[varied], values[varied])
        varied, totals = varied[first], np.bincount(place, uses[varied])
        rank, is_disputed = np.zeros(len(varied)), _is_shared(concept[varied])
        if is_disputed.any():
            rank[is_disputed] = values[varied[is_disputed]].rank("ordinal").to_numpy()
        ranked.append(varied[np.lexsort((rank, -totals))])
    rows = np.concatenate(ranked)
    return rows[np.argsort(concept[rows], kind="stable")]


def _is_shared(concept: Numbers) -> Flags:
    """The items whose concept is that of another item too."""
    return np.bincount(concept)[concept] > 1


def _lists(strings: pl.Series, concept: Numbers, count: int) -> pl.Series:
    """The strings of each of the `count` concepts. They come in the order of their concepts."""
    if not len(strings):
        return _NO_STRINGS.new_from_index(0, count)
    rows = pl.LazyFrame([pl.Series("concept", concept).set_sorted(), strings.alias("strings")])
    found = computed(rows.group_by("concept", maintain_order=True).agg("strings"))
    if len(found) == count:
        return found["strings"]
    place = np.full(count, len(found))
    place[found["concept"].to_numpy()] = np.arange(len(found))
    return pl.concat([found["strings"], _NO_STRINGS])[place]
