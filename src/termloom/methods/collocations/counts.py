"""Counting the words and word pairs of a text. All collocation metrics share these counts."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.methods.collocations import boilerplate
from termloom.methods.collocations.look_up import Phrase
from termloom.text.capitals import normalise_case
from termloom.text.keys import pair_forms
from termloom.text.languages import Language, find_language
from termloom.text.phrase_search import Words
from termloom.text.phrases import WORD
from termloom.text.taggers import Tagger, choose_tagger
from termloom.text.tags import TAG, UPOS
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import Flags, Numbers, Tokens, encode

# A row with no `right` counts the word `left`.
_SEEN = pl.Schema({"left": pl.String, "right": pl.String, "tags": pl.Int16, "uses": pl.Int64})
_WITH_CONTEXTS = pl.Schema(_SEEN | dict.fromkeys(boilerplate.SIDES, pl.List(pl.Int32)))
_PATTERNS = [f"{left} {right}" for left in UPOS for right in UPOS]
_CODES = len(_PATTERNS)


@dataclass(frozen=True)
class Counts:
    # left, right, frequency, pattern, left_uses, right_uses
    pairs: nw.LazyFrame
    words: int
    # False for n-gram files, which already leave out rare pairs.
    from_text: bool = True
    # left, right, and lists of `boilerplate.contexts`, if they were asked for
    contexts: nw.LazyFrame | None = None


def count_text(
    documents: nw.LazyFrame,
    options: Options,
    engine: Engine,
    *,
    contexts: bool = False,
    phrase: Phrase | None = None,
) -> Counts:
    language = find_language(options.language_code)
    schema = _WITH_CONTEXTS if contexts else _SEEN
    count = partial(_count, language, choose_tagger(options.tagger, language.code), schema, phrase)
    passages = documents.select("text", "tags")
    seen = engine.keep(engine.map_batches(passages, count, schema, text="text"))
    uses = nw.col("uses")
    words = seen.filter(nw.col("right").is_null()).group_by("left").agg(uses.sum())
    pairs = (
        seen.drop_nulls("right")
        .group_by("left", "right", "tags")
        .agg(uses.sum())
        # Pack the count and the tags into one number, so that its maximum identifies the pair's
        # commonest pattern. If patterns tie, the first in `_PATTERNS` wins.
        .with_columns(vote=uses * _CODES + (_CODES - 1 - nw.col("tags")))
        .group_by("left", "right")
        .agg(nw.col("vote").max(), frequency=uses.sum())
        .with_columns(vote=nw.col("vote") % _CODES)
    )
    patterns = pl.DataFrame({"vote": range(_CODES), "pattern": _PATTERNS[::-1]})
    pairs = pairs.join(engine.frame(patterns), on="vote").drop("vote")
    words = engine.keep(words.select("uses", word="left"))
    total = engine.collect(words.select(uses.sum())).item() or 0
    around = seen.select("left", "right", *boilerplate.SIDES) if contexts else None
    return Counts(engine.keep(with_words(pairs, words)), total, contexts=around)


def with_words(pairs: nw.LazyFrame, words: nw.LazyFrame) -> nw.LazyFrame:
    """Add each column of `words` twice, as `left_…` and `right_…`."""
    names = [name for name in words.collect_schema().names() if name != "word"]
    for side in ("left", "right"):
        renamed = words.rename({"word": side} | {name: f"{side}_{name}" for name in names})
        pairs = pairs.join(renamed, on=side)
    return pairs


def _count(
    language: Language,
    tagger: Tagger,
    schema: pl.Schema,
    phrase: Phrase | None,
    passages: pl.DataFrame,
) -> pl.DataFrame:
    tokens = normalise_case(tokenise(passages["text"], language), language).tokens
    if not len(tokens):
        return schema.to_frame()
    tags = tagger.tag(tokens, passages["text"], passages["tags"]).astype(np.int16)
    is_word = tokens.matching(WORD) & ~np.isin(tags, [TAG[tag] for tag in language.bound_tags])
    possessive = tokens.matching(r"^['’][sS]$") & ~tokens.spaced & tokens.after(is_word)
    words, word = _with_possessives(tokens, possessive)
    words = pair_forms(words, language)
    ends = np.arange(len(tokens))  # the last token of the word that starts at each token
    if phrase:
        words, place = encode(pl.concat([words, pl.Series([phrase.label])]))
        word = place[word]
        for start, end in _apart(phrase.finder.find(Words(tokens, language))):
            is_word[start : end + 1] = False
            is_word[start], word[start], ends[start] = True, place[-1], end
            tags[start] = tags[end if tags[start] == TAG["ADJ"] else start]
    # The word after "patient's" is two tokens on.
    first = np.flatnonzero(is_word)
    last = ends[first] + tokens.before(possessive)[ends[first]]
    followed = tokens.before(is_word)[last]
    left, right = first[followed], last[followed] + 1
    pairs = pl.DataFrame(
        {"left": word[left], "right": word[right], "tags": tags[left] * len(UPOS) + tags[right]}
    )
    sides = {} if schema == _SEEN else boilerplate.contexts(tokens, left, right)
    counted = [
        pairs.with_columns(**sides).group_by(pairs.columns).agg(*sides, uses=pl.len()),
        pl.DataFrame({"left": word[first]}).group_by("left").len("uses"),
    ]
    rows = pl.concat(counted, how="diagonal")
    return rows.with_columns(left=words.gather(rows["left"]), right=words.gather(rows["right"]))


def _apart(matches: pl.DataFrame) -> list[tuple[int, int]]:
    """The first and last token of the matches that overlap no earlier one."""
    earlier = pl.col("last").cum_max().shift(fill_value=-1)
    return matches.filter(pl.col("first") > earlier).select("first", "last").rows()


def _with_possessives(tokens: Tokens, possessive: Flags) -> tuple[pl.Series, Numbers]:
    """The distinct lower-case words and each token's place among them, with "'s" put back on."""
    owners = np.flatnonzero(tokens.before(possessive))
    words, place = encode(
        pl.concat([tokens.folded, tokens.folded.gather(tokens.word[owners]) + "'s"])
    )
    word = place[tokens.word]
    word[owners] = place[len(tokens.folded) :]
    return words, word
