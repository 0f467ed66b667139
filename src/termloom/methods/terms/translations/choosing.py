"""From the links of each term to its translations, and whether they are inconsistent."""

from functools import partial

import narwhals as nw
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.candidates.headwords import choose_headwords
from termloom.methods.terms.candidates.kinds import ACRONYM
from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.translations.tables import CERTAIN, PLACE, TRANSLATION, TRANSLATIONS
from termloom.text.languages import Language

EXAMPLES = 5
MOST_TRANSLATIONS = 5
# A link that is at least this confident is sure.
SURE = 0.6 * CERTAIN
# How much a use counts: usually, as one word of a longer term, and when it is copied as code.
VOTES, NESTED_VOTES, LITERAL_VOTES = 20, 10, 1
# The best translation is offered if it has a sure link or this score.
LEAST_SCORE = 0.3
# Another one needs a sure link that counts in full, and this score.
LEAST_OTHER_SCORE = 0.03
# A term is inconsistent if two of its translations each have this score, and this many sure links
# that count in full. Adjectives and verbs vary too freely to be judged.
RIVAL_SCORE, RIVAL_LINKS = 0.05, 2
# A translation gets a dictionary form only if at least this share of its uses are candidates.
# Otherwise its headword is its commonest spelling.
KNOWN_SHARE = 1 / 3

_PAIR = ["concept", "target"]
# A term's translations that are acronyms compete only with each other.
_CONTEST = ["concept", "short"]


def choose_translations(links: nw.LazyFrame, language: Language, engine: Engine) -> nw.LazyFrame:
    """The rows of `TRANSLATIONS`. `language` is the target's."""
    return engine.map_groups([links], "concept", partial(_choose, language), TRANSLATIONS)


def _choose(language: Language, links: pl.DataFrame) -> pl.DataFrame:
    links = _with_targets(links)
    pairs = _without_overlaps(_well_supported(_tallied(links)))
    # An acronym is a translation of its own only where there is no other.
    pairs = pairs.with_columns(pl.col("short") & ~pl.col("short").all().over("concept"))
    acronyms = _spellings(links.join(pairs.filter("short"), on=_PAIR, how="semi"), ["concept"])
    pairs = pairs.filter(~pl.col("short")).sort("concept", "place")

    links = links.join(pairs, on=_PAIR, how="semi")
    first = pl.col("concept").is_first_distinct()
    rows = (
        pairs.join(_spellings(links, _PAIR), on=_PAIR)
        .join(_headwords(links, language), on=_PAIR, how="left")
        .join(_examples(links), on=_PAIR)
        .join(acronyms.rename({"variants": "acronyms"}), on="concept", how="left")
        .sort("concept", "place")
        .with_columns(
            term=pl.col("variants").list.first(),
            headword=pl.coalesce("headword", pl.col("variants").list.first()),
            acronyms=pl.when(first).then("acronyms").fill_null([]),
            rival=(pl.col("free") >= RIVAL_LINKS)
            & (pl.col("score") >= RIVAL_SCORE)
            & (pl.col("word_class") == pl.col("word_class").first().over("concept"))
            & pl.col("word_class").is_in(["noun", "acronym"]),
        )
    )
    return rows.group_by("concept").agg(
        "examples",
        translations=pl.struct(TRANSLATION.names()),
        inconsistent=pl.col("rival").sum() > 1,
    )


def _with_targets(links: pl.DataFrame) -> pl.DataFrame:
    """Add the `target` that a translation's spellings share, and whether it is a `short` form."""
    # "Arbeits-Verzeichnis" and "Arbeitsverzeichnis" have different stems.
    letters = pl.col("spelling").str.to_lowercase().str.replace_all(r"[\s\p{Pd}]|s$", "")
    stems = pl.col("stems").min().over("concept", letters)
    links = links.with_columns(stems=stems, acronym=pl.col("spelling").str.contains(ACRONYM))
    links = links.with_columns(target=pl.col("stems").str.replace_all("[ -]", ""))
    links = links.with_columns(
        short=pl.col("acronym").any().over(_PAIR) & pl.col("by_acronym").any().over("concept")
    )
    # An acronym's one word says little about where a translation of several words ends.
    return links.filter(pl.col("short") | ~pl.col("by_acronym") | (pl.col("confidence") >= SURE))


def _tallied(links: pl.DataFrame) -> pl.DataFrame:
    """A row for each term and translation, with its `score` and its `place` by that."""
    confidence, traits, weight = pl.col("confidence"), pl.col("traits"), pl.col("weight")
    votes = (
        pl.when("repeat")
        .then(0)
        .when("literal")
        .then(LITERAL_VOTES)
        .when("nested")
        .then(NESTED_VOTES)
        .otherwise(VOTES)
    )
    links = links.with_columns(
        votes=votes,
        weight=confidence.cast(pl.Int64) * votes,
        is_sure=(confidence >= SURE) & (votes > LITERAL_VOTES),
        is_free=(confidence >= SURE) & (votes == VOTES),
        adjective=traits & Trait.ADJECTIVAL.value > 0,
    )
    pairs = links.group_by(*_PAIR, "short").agg(
        pl.col("stems").min(),
        weight.sum(),
        frequency=pl.len(),
        votes=pl.col("votes").sum(),
        free=pl.col("is_free").sum(),
        sure=pl.col("is_sure").sum(),
        acronyms=pl.col("acronym").sum(),
        adjectives=pl.col("adjective").sum(),
        candidates=traits.count(),
    )

    def mostly(column: str) -> pl.Expr:
        return 2 * pl.col(column) > pl.col("frequency")

    total = weight.sum().over(_CONTEST)
    # One more use is counted, as doubtful as the average one. So a single use scores its own
    # confidence, and with many uses the score nears the translation's share of them.
    all_votes = pl.col("votes").sum().over(_CONTEST).clip(1)
    doubt = all_votes.clip(None, VOTES) * (CERTAIN - total / all_votes)
    return pairs.sort("weight", "target", descending=[True, False]).select(
        *_PAIR,
        "short",
        "stems",
        "frequency",
        "sure",
        "free",
        score=(weight / (total + doubt)).round(3),
        place=pl.int_range(pl.len()).over(_CONTEST),
        word_class=pl.when(mostly("acronyms"))
        .then(pl.lit("acronym"))
        .when(mostly("adjectives"))
        .then(pl.lit("adjective"))
        .when(mostly("candidates") | pl.col("stems").str.contains(" "))
        .then(pl.lit("noun"))
        .otherwise(pl.lit("other")),
    )


def _well_supported(pairs: pl.DataFrame) -> pl.DataFrame:
    score = pl.col("score")
    best = (pl.col("place") == 0) & ((score >= LEAST_SCORE) | (pl.col("sure") > 0))
    return pairs.filter(best | (pl.col("free") > 0), score >= LEAST_OTHER_SCORE)


def _without_overlaps(pairs: pl.DataFrame) -> pl.DataFrame:
    """Drop a translation that is part of a better one, or holds it: "Datei" and "Dateiname"."""
    others = pairs.filter(~pl.col("short")).select(*_PAIR, "stems", "place")
    both = others.join(others, on="concept", suffix="_better")
    both = both.filter(pl.col("place_better") < pl.col("place"))

    def holds(whole: str, part: str) -> pl.Expr:
        words = [pl.col("stems" + side).str.split(" ") for side in (part, whole)]
        letters = pl.col("target" + whole).str.contains(pl.col("target" + part), literal=True)
        return letters | (words[0].list.set_difference(words[1]).list.len() == 0)

    overlapping = both.filter(holds("", "_better") | holds("_better", ""))
    kept = pairs.join(overlapping, on=_PAIR, how="anti")
    return kept.filter(pl.col("place").rank().over(_CONTEST) <= MOST_TRANSLATIONS)


def _spellings(links: pl.DataFrame, by: list[str]) -> pl.DataFrame:
    """The `variants` of each group, commonest first."""
    counts = links.group_by(*by, "spelling").len()
    ordered = counts.sort("len", "spelling", descending=[True, False])
    return ordered.group_by(by).agg(variants="spelling")


def _headwords(links: pl.DataFrame, language: Language) -> pl.DataFrame:
    """A row for each translation that is often a candidate, as only those have a known grammar."""
    known = pl.col("traits").is_not_null() & ~pl.col("literal")
    typical = links.filter(known, known.mean().over(_PAIR) >= KNOWN_SHARE)
    forms = typical.group_by(*_PAIR, "spelling").agg("traits", "grammar")
    forms = forms.sort(*_PAIR, "spelling")
    pairs = forms.select(_PAIR).unique(maintain_order=True)
    if pairs.is_empty():
        return pairs.with_columns(headword=pl.lit(None, pl.String))
    numbered = forms.with_columns(concept=pl.struct(_PAIR).rle_id().cast(pl.Int64))
    headwords = choose_headwords(numbered.with_columns(acronym=False), language)
    chosen = pairs.with_columns(headword=headwords)
    # A borrowed word need not follow the language's rules: the German "Merge" is no plural.
    borrowed = typical.filter(pl.col("copied").mean().over(_PAIR) > 1 / 2)
    seen = borrowed.group_by(_PAIR).agg(seen=pl.col("spelling").str.to_lowercase().unique())
    is_seen = pl.col("seen").list.contains(pl.col("headword").str.to_lowercase())
    return chosen.join(seen, on=_PAIR, how="left").filter(is_seen.fill_null(True)).drop("seen")


def _examples(links: pl.DataFrame) -> pl.DataFrame:
    """The places of each translation's surest links, each in another unit."""
    ordered = links.sort(
        "repeat", "literal", "by_acronym", -pl.col("confidence"), "unit", "start", "end"
    )
    distinct = ordered.unique([*_PAIR, "unit"], keep="first", maintain_order=True)
    numbered = distinct.with_columns(number=pl.int_range(pl.len()).over(_PAIR))
    wanted = (pl.col("number") == 0) | (pl.col("number") < EXAMPLES) & ~pl.col("repeat")
    return numbered.filter(wanted).group_by(_PAIR).agg(examples=pl.struct(PLACE.names()))
