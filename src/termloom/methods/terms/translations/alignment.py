"""Aligning the words of units, with no dictionary and no random choice.

Two models, one for each direction, learn from the links that they agree on (Liang, Taskar and
Klein, 2006). A link is judged by the other links, never by its own count, so a rare word cannot
claim all its neighbours. Where the other links say nothing, spelling and word order decide.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from termloom.methods.terms.translations.jumps import INITIAL_JUMPS, Floats, posteriors
from termloom.methods.terms.translations.look_alikes import likeness
from termloom.methods.terms.translations.words import Side
from termloom.text.tokens import Numbers

# A unit with more words on a side is not aligned, as the work grows with the cube of its length.
LONGEST_UNIT = 250
# Pairs of words in a batch. So few fit the processor's cache, and keep BLAS on one thread.
BATCH_CELLS = 2**18
# The units of a batch differ in length by at most this factor.
LENGTH_STEP = 1.2
# The first rounds hardly heed word order, so that they can learn where two languages differ in it.
DIAGONAL_ROUNDS, JUMP_ROUNDS = 2, 3
# The weight of the prior: it counts as much as this many uses of a word.
PRIOR_USES = 3.0
# How well "no word" explains a word, where 1 is as well as a word taken at random.
UNEXPLAINED = 0.2
# How fast a link grows less likely with its distance from the diagonal, in the first rounds.
DIAGONAL = 3.0
# The log odds of a link rise this fast with the words' likeness beyond chance, up to a limit.
LIKENESS_WEIGHT, CHANCE_LIKENESS, LIKENESS_LIMIT = 14.0, 0.1, 8.0
# This much probability is spread over all jumps, so that none is ruled out.
JUMP_SMOOTHING = 0.1


@dataclass
class Batch:
    """Units of about one length. Arrays are [unit, source word, target word], padded with 0."""

    units: Numbers  # ascending
    source: Numbers  # each word's stem
    target: Numbers
    pair: Numbers  # a number for each distinct pair of stems
    prior: Floats  # how much likelier than chance the spellings make a link
    forward: Floats  # the probability that the source word explains the target word
    backward: Floats  # and the reverse


def align_words(source: Side, target: Side) -> list[Batch]:
    batches = [_batch(units, source, target) for units in _by_length(source, target)]
    if not batches:
        return []
    _number_pairs(batches)
    shares = _shares(source), _shares(target)

    for _ in range(DIAGONAL_ROUNDS):
        # The first estimates agree so little that their geometric mean is counted.
        links = [np.sqrt(batch.forward * batch.backward) for batch in batches]
        for batch, forward, backward in _fits(batches, links, *shares):
            _link_near_diagonal(batch, forward, backward)

    jumps = np.stack([INITIAL_JUMPS, INITIAL_JUMPS])
    for _ in range(JUMP_ROUNDS):
        links = [batch.forward * batch.backward for batch in batches]
        seen = INITIAL_JUMPS + sum(
            _link_by_jumps(*fitted, jumps) for fitted in _fits(batches, links, *shares)
        )
        jumps = seen / seen.sum(axis=1, keepdims=True) + JUMP_SMOOTHING / len(INITIAL_JUMPS)
    return batches


def _by_length(source: Side, target: Side) -> Iterator[Numbers]:
    longer = np.maximum(source.lengths, target.lengths)
    usable = np.flatnonzero((source.lengths > 0) & (target.lengths > 0) & (longer <= LONGEST_UNIT))
    size_class = np.ceil(np.log(longer[usable] + 2) / np.log(LENGTH_STEP))
    for size in np.unique(size_class):
        units = usable[size_class == size]
        # Padding costs as much as words, so the shorter sources go together.
        units = units[np.argsort(source.lengths[units], kind="stable")]
        count = -(-len(units) // (BATCH_CELLS // longer[units].max() ** 2))
        yield from map(np.sort, np.array_split(units, count))


def _batch(units: Numbers, source: Side, target: Side) -> Batch:
    source_stems, target_stems = (side.padded(side.stem, units) for side in (source, target))
    present = (source_stems > 0)[:, :, None] & (target_stems > 0)[:, None, :]
    alike = likeness(*(side.padded(side.signature, units) for side in (source, target)))
    prior = np.exp((LIKENESS_WEIGHT * (alike - CHANCE_LIKENESS)).clip(0, LIKENESS_LIMIT)) * present
    pair = source_stems[:, :, None] * (target.stem.max() + 1) + target_stems[:, None, :]
    batch = Batch(units, source_stems, target_stems, pair, prior, prior, prior)
    _link_near_diagonal(batch, prior, prior)
    return batch


def _number_pairs(batches: list[Batch]) -> None:
    """Replace each `pair` with a small number, so that an array can hold the pairs' counts."""
    ends = np.cumsum([batch.pair.size for batch in batches])
    # Sorting each pair with its place in the low bits is several times quicker than `np.unique`.
    keyed, bits = np.arange(ends[-1]), int(ends[-1]).bit_length()
    numbers = np.zeros(len(keyed), np.int32)
    for batch, end in zip(batches, ends, strict=True):
        own = slice(end - batch.pair.size, end)
        keyed[own] |= batch.pair.ravel() << bits
        batch.pair = numbers[own].reshape(batch.pair.shape)  # a view, which is filled below
    keyed.sort()
    count = 0
    for start in range(1, len(keyed), BATCH_CELLS):
        some = keyed[start - 1 : start + BATCH_CELLS]
        running = count + np.cumsum(np.diff(some >> bits) != 0)
        numbers[some[1:] & (2**bits - 1)] = running
        count = running[-1]


def _shares(side: Side) -> Floats:
    """Each stem's share of the side's words."""
    counts = np.bincount(side.stem).clip(1)
    return (counts / counts.sum()).astype(np.float32)


def _fits(
    batches: list[Batch], links: list[Floats], source_shares: Floats, target_shares: Floats
) -> Iterator[tuple[Batch, Floats, Floats]]:
    """For each direction, how much likelier than chance it is that one word gives the other."""
    together = _elsewhere([batch.pair for batch in batches], links)
    sources = _elsewhere([batch.source for batch in batches], [own.sum(axis=2) for own in links])
    targets = _elsewhere([batch.target for batch in batches], [own.sum(axis=1) for own in links])
    for batch, pair, source, target in zip(batches, together, sources, targets, strict=True):
        assumed = PRIOR_USES * batch.prior
        forward = pair / target_shares[batch.target][:, None, :] + assumed
        forward /= (source + PRIOR_USES)[:, :, None]
        backward = pair / source_shares[batch.source][:, :, None] + assumed
        backward /= (target + PRIOR_USES)[:, None, :]
        yield batch, forward, backward


def _elsewhere(items: list[Numbers], weights: list[Floats]) -> Iterator[Floats]:
    """For each place, the total weight that its item has in all other places."""
    totals = np.zeros(max(item.max() for item in items) + 1, np.float32)
    for item, weight in zip(items, weights, strict=True):
        np.add.at(totals, item.ravel(), weight.ravel())
    return (totals.take(item) - weight for item, weight in zip(items, weights, strict=True))


def _link_near_diagonal(batch: Batch, forward: Floats, backward: Floats) -> None:
    """Link words by their fit, and by how near they are to the same place in their sentences."""
    sides = batch.source, batch.target
    lengths = [(side > 0).sum(axis=1, dtype=np.float32, keepdims=True) for side in sides]
    source, target = (
        (np.arange(side.shape[1], dtype=np.float32) + 0.5) / length
        for side, length in zip(sides, lengths, strict=True)
    )
    near = np.exp(-DIAGONAL * np.abs(source[:, :, None] - target[:, None, :]))
    forward, backward = forward * near, backward * near
    # Over a sentence, `near` averages about 1.5 / DIAGONAL.
    none = [1.5 / DIAGONAL * UNEXPLAINED * length[:, :, None] for length in lengths]
    batch.forward = forward / (forward.sum(axis=1, keepdims=True) + none[0])
    batch.backward = backward / (backward.sum(axis=2, keepdims=True) + none[1])


def _link_by_jumps(batch: Batch, forward: Floats, backward: Floats, jumps: Floats) -> Floats:
    """Link words by their fit and by word order. Returns each direction's counts of jumps."""
    links, counts = posteriors(forward.transpose(2, 0, 1), UNEXPLAINED, batch.source > 0, jumps[0])
    batch.forward = np.ascontiguousarray(links.transpose(1, 2, 0))
    links, back = posteriors(backward.transpose(1, 0, 2), UNEXPLAINED, batch.target > 0, jumps[1])
    batch.backward = links.transpose(1, 0, 2)
    return np.stack([counts, back])
