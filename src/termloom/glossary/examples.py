"""Example sentences: choosing a few uses of each term, and cutting their sentences out."""

from collections.abc import Mapping, Sequence
from functools import partial

import narwhals as nw
import polars as pl

from termloom.candidates.evidence import Evidence
from termloom.candidates.traits import Trait
from termloom.glossary import Example
from termloom.text.languages import Language
from termloom.text.tokens import tokenise

# A use is three numbers in `places`: its passage, its start and its end.
_PLACES = pl.Schema({"concept": pl.String(), "places": pl.List(pl.Int64)})
# A longer sentence is cut this many characters from the term.
REACH = 240


def describe(evidence: Evidence, candidates: nw.LazyFrame, limit: int) -> nw.LazyFrame:
    """The candidates with their `part_of_speech` and the `places` of up to `limit` uses."""
    uses = evidence.uses("concept", "passage", "sentence", "start", "end", "traits")
    wanted = uses.join(candidates.select("concept"), on="concept", how="semi")
    places = evidence.engine.map_groups([wanted], "concept", partial(_choose, limit), _PLACES)
    adjective = 2 * nw.col("adjectival") > nw.col("spelt_out")
    return candidates.join(places, on="concept").with_columns(
        part_of_speech=nw.when(adjective).then(nw.lit("adjective")).otherwise(nw.lit("noun"))
    )


def _choose(limit: int, uses: pl.DataFrame) -> pl.DataFrame:
    def has(trait: Trait) -> pl.Expr:
        return (pl.col("traits") & trait.value > 0).cast(pl.Int64)

    # Best is the term spelt out, on its own, in running text.
    flaws = 4 * has(Trait.ACRONYM) + 2 * (1 - has(Trait.ALONE)) + 1 - has(Trait.CASED)
    # A passage's id is a hash, so this spreads the choice over the corpus, the same way each time.
    spread = (pl.col("passage") % 2**31 + pl.col("sentence").cast(pl.Int64) * 2654435761) % 2**31
    ordered = uses.with_columns(order=flaws * 2**31 + spread).sort("order", "passage", "start")
    single = ordered.unique(["concept", "passage", "sentence"], keep="first", maintain_order=True)
    best = single.filter(pl.int_range(pl.len()).over("concept") < limit)
    flat = best.select("concept", places=pl.concat_list("passage", "start", "end"))
    return flat.explode("places").group_by("concept").agg("places")


def passage_texts(documents: nw.LazyFrame) -> nw.LazyFrame:
    """Each passage's `text`, and as its `source` the first document that holds it."""
    named = documents.select("passage", "text", source=nw.col("id"))
    return named.unique(["passage"], keep="first", order_by=["source"])


def cut_examples(
    places: Sequence[Sequence[int]], passages: Mapping[int, tuple[str, str]], language: Language
) -> list[list[Example]]:
    """For each term's `places`, its sentences. `passages` gives their text and source."""
    uses = [
        (owner, *numbers[at : at + 3])
        for owner, numbers in enumerate(places)
        for at in range(0, len(numbers), 3)
    ]
    found: list[list[Example]] = [[] for _ in places]
    if not uses:
        return found
    windows = [passages[at][0][max(0, start - REACH) : end + REACH] for _, at, start, end in uses]
    starts = pl.Series([min(start, REACH) for _, _, start, _ in uses])
    for row, first, last, cut_first, cut_last in _sentences(windows, starts, language):
        owner, passage, start, end = uses[row]
        text, source = passages[passage]
        window, at = windows[row], min(start, REACH)
        before, after = window[first:at], window[at + end - start : last]
        if cut_first and start > REACH:
            before = "…" + (before.partition(" ")[2] or before)
        if cut_last and end + REACH < len(text):
            after = (after.rpartition(" ")[0] or after) + "…"
        before, match, after = (p.replace("\n", " ") for p in (before, text[start:end], after))
        # Documents often repeat each other.
        if all(example.sentence != before + match + after for example in found[owner]):
            found[owner].append(Example(before, match, after, source))
    return found


def _sentences(
    windows: list[str], starts: pl.Series, language: Language
) -> list[tuple[int, int, int, bool, bool]]:
    """The span of the sentence at each window's start, and whether it is its first or last."""
    tokens = tokenise(pl.Series(windows), language)
    table = pl.DataFrame(
        {"row": tokens.row, "sentence": tokens.sentence, "first": tokens.start, "last": tokens.end}
    )
    spans = table.group_by("row", "sentence", maintain_order=True).agg(
        pl.col("first").min(), pl.col("last").max()
    )
    row = pl.col("row")
    spans = spans.with_columns(opens=row.is_first_distinct(), closes=row.is_last_distinct())
    reaching = spans.filter(spans["last"] > starts.gather(spans["row"]))
    return reaching.filter(row.is_first_distinct()).drop("sentence").rows()
