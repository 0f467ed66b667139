"""From documents and their translations to units, by aligning their sentences."""

from collections.abc import Iterator, Sequence
from functools import partial

import narwhals as nw
import numpy as np
import polars as pl

from termloom.engines import Engine
from termloom.methods.terms.translations.look_alikes import by_sound
from termloom.methods.terms.translations.sentence_path import Sentences, pair_sentences
from termloom.methods.terms.translations.tables import SIDES, UNITS
from termloom.text.languages import Language
from termloom.text.tokeniser import tokenise
from termloom.text.tokens import encode

# Words that begin with the same letters count as one anchor.
ANCHOR_LETTERS = 5
# Two documents whose pairing costs more than this for each sentence are unrelated.
UNRELATED_COST = 0.5
# Below this many sentences, that cost says too little.
FEWEST_JUDGED = 10
# A sentence of this many characters that is the same on both sides was left untranslated.
SHORTEST_COPY = 30
_CHUNK_CHARACTERS = 4_000_000


def align_sentences(
    sides: Sequence[nw.LazyFrame], source: Language, target: Language, engine: Engine
) -> nw.LazyFrame:
    """The rows of `UNITS`, from those of `SIDES`."""
    return engine.map_groups(sides, "pair", partial(_align, source, target), UNITS)


def _align(source: Language, target: Language, sides: pl.DataFrame) -> pl.DataFrame:
    paired = sides.filter(pl.col("is_target").n_unique().over("pair") == 2)
    ordered = paired.sort("pair", "category", "doc", "part").select(SIDES.names())
    # Tokens take much more memory than their text, so a few pairs are aligned at a time.
    ends = pl.col("text").str.len_chars().cast(pl.Int64).cum_sum()
    chunks = ordered.with_columns(end=ends).with_columns(
        chunk=pl.col("end").min().over("pair") // _CHUNK_CHARACTERS
    )
    found = (_align_chunk(chunk, source, target) for chunk in chunks.partition_by("chunk"))
    return pl.concat([UNITS.to_frame(), *found])


def _align_chunk(sides: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    sides = sides.with_columns(pair=pl.col("pair").rle_id().cast(pl.Int64))
    originals, translations = sides.filter(~pl.col("is_target")), sides.filter("is_target")
    (left, left_words), (right, right_words) = _cut(originals, source), _cut(translations, target)
    # Numbered in sorted order, so that ties fall the same way whatever else the chunk holds.
    vocabulary = pl.concat([left_words["word"], right_words["word"]]).unique().sort()
    count = int(sides["pair"][-1]) + 1
    found = [np.empty((0, 4), np.int64)]
    for (first, one), (second, other) in zip(
        _documents(left, left_words, vocabulary, count),
        _documents(right, right_words, vocabulary, count),
        strict=True,
    ):
        if len(one) and len(other):
            runs, cost = pair_sentences(one, other)
            if cost <= UNRELATED_COST or min(len(one), len(other)) < FEWEST_JUDGED:
                found.append(runs + np.array([first, first, second, second]))
    low, high, target_low, target_high = np.concatenate(found).T
    spans = _spans(left, originals, low, high)
    units = spans.with_columns(
        translation=_spans(right, translations, target_low, target_high)["text"],
        unit=pl.col("doc") ^ (pl.col("part").cast(pl.Int64) * 2**32 + pl.col("offset")),
    )
    text = pl.col("text")
    is_copy = (text == pl.col("translation")) & (text.str.len_chars() >= SHORTEST_COPY)
    return units.drop_nulls(["text", "translation"]).filter(~is_copy).select(*UNITS).cast(UNITS)


def _cut(passages: pl.DataFrame, language: Language) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The passages' sentences, and each `sentence` with each distinct `word` that may anchor it."""
    tokens = tokenise(passages["text"], language)
    row = tokens.row[tokens.opens]
    sentences = pl.DataFrame(
        {
            "pair": passages["pair"].gather(row),
            "row": row,
            "start": tokens.start[tokens.opens],
            "end": tokens.end[tokens.closes],
        }
    )
    # The same number is written "1,000.5" and "1.000,5".
    plain = by_sound(tokens.folded).str.replace_all(r"(\d)[.,]", "$1").str.head(ANCHOR_LETTERS)
    stems, stem = encode(plain)
    useful = tokens.matching(r"[\p{L}\p{N}?!(？！（]") & ~tokens.among(language.stop_words)
    words = pl.DataFrame({"sentence": tokens.sentence[useful], "word": stem[tokens.word[useful]]})
    words = words.unique(maintain_order=True)
    return sentences, words.with_columns(word=stems.gather(words["word"]))


def _documents(
    sentences: pl.DataFrame, words: pl.DataFrame, vocabulary: pl.Series, pairs: int
) -> Iterator[tuple[int, Sentences]]:
    """For each pair in turn, the number of this side's first sentence, and its sentences."""
    lengths = (sentences["end"] - sentences["start"]).to_numpy().astype(np.float64)
    sentence = words["sentence"].to_numpy().astype(np.int64)
    word = words["word"].cast(pl.Enum(vocabulary)).to_physical().to_numpy().astype(np.int64)
    bounds = np.searchsorted(sentences["pair"].to_numpy(), np.arange(pairs + 1))
    word_bounds = np.searchsorted(sentence, bounds)
    for pair in range(pairs):
        first, own = bounds[pair], slice(*word_bounds[pair : pair + 2])
        yield first, Sentences(lengths[first : bounds[pair + 1]], sentence[own] - first, word[own])


def _spans(
    sentences: pl.DataFrame, passages: pl.DataFrame, low: np.ndarray, high: np.ndarray
) -> pl.DataFrame:
    """Each run of sentences with its `text`, which is null if the run crosses two passages."""
    first, last = sentences[low], sentences[high - 1]
    texts = passages["text"].to_list()
    # Polars would scan a long passage from its start for each slice.
    runs = zip(first["row"], last["row"], first["start"], last["end"], strict=True)
    cut = [texts[row][start:end] if row == other else None for row, other, start, end in runs]
    return passages.select("doc", "part", "passage")[first["row"]].with_columns(
        offset=first["start"], text=pl.Series(cut, dtype=pl.String)
    )
