"""The likeliest pairing of one document's sentences with its translation's.

Sentences that translate each other have similar lengths (Gale and Church, 1993) and share anchors:
numbers, names, borrowed words and, in a long document, words learnt from a first pairing.
"""

from dataclasses import dataclass, replace
from operator import itemgetter

import numpy as np
import polars as pl
from numpy.typing import NDArray

from termloom.text.tokens import Numbers

# How many source and target sentences may form a unit, and what each choice costs. All costs are
# roughly negative log probabilities.
MERGES = {(1, 1): 0.0, (1, 2): 2.5, (2, 1): 2.5, (2, 2): 5.0, (1, 3): 5.0, (3, 1): 5.0}
SKIP_COST = 3.0
# When two documents are judged as a whole, this much of SKIP_COST is taken off for each sentence
# that one has more than the other.
EXCUSED = 2.5
SHARED_ANCHOR, LONE_ANCHOR = -1.5, 0.4
# The variance of a translation's length, for each character.
LENGTH_VARIANCE = 6.8
# The path keeps within this many sentences of the diagonal, plus the difference between the two
# documents' numbers of sentences, up to the limit. So time grows in step with a document's length.
BAND, WIDEST_BAND = 100, 1_000
# Words are learnt from at least this many units, and each must occur in a few of them.
LEARNING_UNITS, LEARNING_USES, LEARNING_DICE = 40, 3, 0.5
# A word in more than this share of a document's sentences is no anchor.
COMMON = 0.2
# Two documents are uneven if one has this many times the sentences of the other.
UNEVEN = 1.2

_BLOCK = 64
_REACH = 3  # the most sentences in MERGES
_MOVES = np.array([*MERGES, (1, 0), (0, 1)])
# For the words of longer sentences, the number of pairs to count would grow too fast.
_LEARNING_LENGTH = 400
_MOST_LEARNING_UNITS = 5_000


@dataclass(frozen=True)
class Sentences:
    lengths: NDArray[np.float64]  # in characters
    # Each distinct word of each sentence, in the order of the sentences. A word that looks the
    # same in both languages has the same number.
    sentence: Numbers
    word: Numbers

    def __len__(self) -> int:
        return len(self.lengths)

    def only(self, words: Numbers) -> "Sentences":
        kept = np.isin(self.word, words)
        return replace(self, sentence=self.sentence[kept], word=self.word[kept])


def pair_sentences(source: Sentences, target: Sentences) -> tuple[Numbers, float]:
    """The units, and their mean cost for each sentence, which is high for unrelated documents.

    A unit is a row: its first source sentence, the one after its last, and the same for the target.
    """
    # One side may lack whole chapters, or cut its sentences shorter. So the ratio of lengths is
    # either that of an average sentence or that of the whole text.
    ratios = [target.lengths.sum() / source.lengths.sum()]
    if max(len(source), len(target)) > UNEVEN * min(len(source), len(target)):
        ratios.append(target.lengths.mean() / source.lengths.mean())
    units, cost = min((_path(source, target, ratio) for ratio in ratios), key=itemgetter(1))
    single = units[(units[:, 1] - units[:, 0] == 1) & (units[:, 3] - units[:, 2] == 1)]
    if len(single) < LEARNING_UNITS:
        return units, cost
    first, second = single[:, 0], single[:, 2]
    ratio = target.lengths[second].sum() / source.lengths[first].sum()
    return _path(source, _with_learnt_words(source, target, first, second), ratio)


def _with_learnt_words(
    source: Sentences, target: Sentences, first: Numbers, second: Numbers
) -> Sentences:
    """The target, with each word that keeps meeting one source word renumbered as that word."""
    short = np.maximum(source.lengths[first], target.lengths[second]) <= _LEARNING_LENGTH
    step = 1 + len(first) // _MOST_LEARNING_UNITS

    def words(side: Sentences, sentences: Numbers) -> pl.DataFrame:
        units = pl.DataFrame({"sentence": sentences[short][::step]}).with_row_index("unit")
        found = pl.DataFrame({"sentence": side.sentence, "word": side.word}).join(units, "sentence")
        counted = found.select("unit", "word", uses=pl.len().over("word"))
        return counted.filter(pl.col("uses") >= LEARNING_USES)

    met = words(source, first).join(words(target, second), "unit", suffix="_target")
    pairs = met.group_by("word", "word_target", "uses", "uses_target").len()
    pairs = pairs.with_columns(dice=2 * pl.col("len") / (pl.col("uses") + pl.col("uses_target")))
    likely = pairs.filter(pl.col("len") >= LEARNING_USES, pl.col("dice") >= LEARNING_DICE)
    best = likely.sort("dice", "word", "word_target", descending=True).filter(
        pl.col("word").is_first_distinct() & pl.col("word_target").is_first_distinct()
    )
    renumbered = pl.Series(target.word).replace(best["word_target"], best["word"])
    return replace(target, word=renumbered.to_numpy())


def _anchors(source: Sentences, target: Sentences) -> Numbers:
    """The words that both documents use about equally often, and not everywhere."""
    (words, uses), (others, other_uses) = (
        np.unique(side.word, return_counts=True) for side in (source, target)
    )
    shared, here, there = np.intersect1d(words, others, assume_unique=True, return_indices=True)
    fewer, more = np.sort([uses[here], other_uses[there]], axis=0)
    return shared[(2 * fewer >= more) & (more <= max(2, COMMON * len(source)))]


def _path(source: Sentences, target: Sentences, ratio: float) -> tuple[Numbers, float]:
    """The cheapest path through the grid of sentences, found a block of source rows at a time."""
    anchors = _anchors(source, target)
    # Lengths are counted in the characters of the language that needs more of them.
    source = replace(source.only(anchors), lengths=source.lengths * max(ratio, 1))
    target = replace(target.only(anchors), lengths=target.lengths * max(1 / ratio, 1))
    rows, columns = len(source), len(target)
    band = min(BAND + abs(rows - columns), WIDEST_BAND)

    blocks = []
    totals, left = np.full((_REACH, _REACH), np.inf), 0
    for top in range(0, rows + 1, _BLOCK):
        bottom, shift = min(top + _BLOCK, rows + 1), max(0, top * columns // rows - band) - left
        left, right = left + shift, min(columns, bottom * columns // rows + band) + 1
        costs = _costs(source, target, range(top, bottom), range(left, right))
        # `totals` has a margin above and to the left. That above comes from the previous block.
        above = totals[-_REACH:, shift:]
        totals = np.full((_REACH + bottom - top, _REACH + right - left), np.inf)
        totals[:_REACH, : above.shape[1]] = above
        blocks.append((left, _fill(totals, costs, starts=top == 0)))

    units, row, column = [], rows, columns
    while row and column:
        left, moves = blocks[row // _BLOCK]
        down, across = _MOVES[moves[row % _BLOCK, column - left]]
        if down and across:
            units.append((row - down, row, column - across, column))
        row, column = row - down, column - across
    # The sentences that one document has in excess say nothing against the others.
    cost = (totals[-1, -1] - EXCUSED * abs(rows - columns)) / (2 * min(rows, columns))
    return np.array(units[::-1], np.int64).reshape(-1, 4), cost


def _fill(totals: NDArray, costs: NDArray, starts: bool) -> NDArray[np.int8]:
    """Work out a block's cheapest totals in place. Returns the move that leads to each."""
    _, height, width = costs.shape
    moves = np.empty((height, width), np.int8)
    skips = SKIP_COST * np.arange(width)
    for row in range(height):
        options = costs[:, row]
        for option, (down, across) in zip(options, _MOVES[:-1].tolist(), strict=True):
            option += totals[_REACH + row - down, _REACH - across : _REACH - across + width]
        best = options.min(axis=0) - skips
        if starts and not row:
            best[0] = 0
        # Skipping target sentences moves along the row itself.
        along = np.minimum.accumulate(best)
        moves[row] = np.where(along < best, len(_MOVES) - 1, options.argmin(axis=0))
        totals[_REACH + row, _REACH:] = along + skips
    return moves


def _costs(source: Sentences, target: Sentences, rows: range, columns: range) -> NDArray:
    """[move, row, column]: the cost of each move that ends before these two sentences."""
    (lengths, sentence, word), (other_lengths, other_sentence, other_word) = (
        _window(source, rows),
        _window(target, columns),
    )
    meetings = np.zeros((len(lengths), len(other_lengths)))
    order = np.argsort(other_word, kind="stable")
    low, high = (np.searchsorted(other_word[order], word, side) for side in ("left", "right"))
    counts = high - low
    partner = np.arange(counts.sum()) + np.repeat(low - (np.cumsum(counts) - counts), counts)
    np.add.at(meetings, (np.repeat(sentence, counts), other_sentence[order][partner]), 1)
    anchors = np.bincount(sentence, minlength=len(lengths))
    other_anchors = np.bincount(other_sentence, minlength=len(other_lengths))

    costs = np.full((len(MERGES) + 1, len(rows), len(columns)), SKIP_COST)
    for cost, ((down, across), penalty) in zip(costs, MERGES.items(), strict=False):
        one, other = _last(lengths, down)[:, None], _last(other_lengths, across)
        deviation = np.abs(one - other) / np.sqrt(LENGTH_VARIANCE * (one + other + 1) / 2)
        own, theirs = _last(anchors, down)[:, None], _last(other_anchors, across)
        shared = np.minimum(_last(_last(meetings, down).T, across).T, np.minimum(own, theirs))
        # Free translations are commoner than a normal distribution would have them.
        cost[:] = penalty + np.minimum(deviation**2 / 2, deviation)
        cost += SHARED_ANCHOR * shared + LONE_ANCHOR * (own + theirs - 2 * shared)
    return costs


def _window(side: Sentences, ends: range) -> tuple[NDArray, Numbers, Numbers]:
    """The lengths and words of the sentences that a move to one of `ends` may take."""
    first, stop = ends.start - _REACH, ends.stop - 1
    lengths = np.concatenate([np.zeros(max(0, -first)), side.lengths[max(0, first) : stop]])
    low, high = np.searchsorted(side.sentence, [first, stop])
    return lengths, side.sentence[low:high] - first, side.word[low:high]


def _last(values: NDArray, count: int) -> NDArray:
    """For each end of a window, the sum of the `count` values before it."""
    ends = len(values) - _REACH + 1
    return np.sum([values[_REACH - back :][:ends] for back in range(1, count + 1)], axis=0)
