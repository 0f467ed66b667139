"""Choosing, for each use of a term, the run of target words that translates it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.translations.alignment import Batch
from termloom.methods.terms.translations.jumps import Floats
from termloom.methods.terms.translations.words import Side, recurrences
from termloom.text.tokens import Flags, Numbers

LONGEST_PHRASE = 9  # in words, as `Side` counts them
# What each of `_signals` adds to a phrase's log odds, and the log odds that no phrase is right.
# They were fitted by logistic regression: see docs/translations.md.
WEIGHTS = {
    "covered": 1.2,
    "explained": 0.7,
    "agreed": 1.9,
    "missed": -0.9,
    "foreign": -1.2,
    "loose_before": -0.4,
    "loose_after": -0.3,
    "extra_words": -0.3,
    "tokens": -0.4,
    "one_token": -1.0,
    "both_open": 1.0,
    "both_end": 1.5,
    "other_class": -1.0,
}
NONE = 0.7
# Twice its fitted weight, since that came from small corpora where few terms recur.
DICE_WEIGHT = 2.2
# With more of the signal "foreign", a phrase holds a word that translates something else.
FOREIGN_WORD = 0.5

_NO_PHRASE, _NO_CANDIDATE = -2, -1
# Every run that holds a given word: the number of words before that one, and the run's length.
_BEFORE, _LENGTH = np.array(
    [(before, length) for length in range(1, LONGEST_PHRASE + 1) for before in range(length)]
).T


@dataclass(frozen=True)
class _Runs:
    """Runs of words, each within a unit: from the word `low` up to, but without, `high`."""

    row: Numbers
    low: Numbers
    high: Numbers
    traits: Numbers

    @classmethod
    def of(cls, spans: pl.DataFrame, side: Side) -> "_Runs":
        row, start, end, traits = (
            spans[name].to_numpy() for name in ("row", "start", "end", "traits")
        )
        return cls(row, *side.words_between(row, start, end), traits)

    def __getitem__(self, which: Numbers) -> "_Runs":
        return _Runs(self.row[which], self.low[which], self.high[which], self.traits[which])

    def has(self, trait: Trait) -> Flags:
        return self.traits & trait.value > 0


def likeliest_phrases(
    uses: pl.DataFrame, candidates: pl.DataFrame, source: Side, target: Side, batches: list[Batch]
) -> pl.DataFrame:
    """For each `use`, a phrase's `first` and `last` token, and its `probability`.

    `uses` and the target's `candidates` each have a `row`, `start`, `end` and `traits`. The
    result's `candidate` is the phrase's place among the candidates, if it is one.
    """
    terms, matched = _Runs.of(uses, source), _Runs.of(candidates, target)
    phrases = _phrase_table(target, matched)
    traits = np.append(matched.traits, 0)  # the last is that of _NO_CANDIDATE
    found = []
    for batch in batches:
        use = np.flatnonzero(np.isin(terms.row, batch.units) & (terms.high > terms.low))
        links = _TermLinks.of(terms[use], batch, source, target)
        owner, low, length = _around(links.strongest, terms.row[use], phrases, target)
        candidate = phrases[low, length - 1]
        runs = _Runs(terms.row[use[owner]], low, low + length, traits[candidate])
        signals = _signals(links, owner, terms[use[owner]], runs, source, target)
        found.append(
            pl.DataFrame(
                {
                    "use": use[owner],
                    "low": low,
                    "high": low + length,
                    "candidate": candidate,
                    "foreign": signals["foreign"],
                    "log_odds": _weighed(signals),
                }
            )
        )
    options = pl.concat(found)
    use, low, high = (options[name].to_numpy() for name in ("use", "low", "high"))
    dice = _dice(source.fingerprints(terms.low, terms.high), use, target, phrases, low, high)
    odds = np.exp(options["log_odds"].to_numpy() + DICE_WEIGHT * dice - NONE)
    best = _first_maxima(odds, use)
    chosen = options[best].with_columns(
        first=target.token[low[best]],
        last=target.token[high[best] - 1],
        probability=odds[best] / (1 + np.bincount(use, odds))[use[best]],
        term_length=(terms.high - terms.low)[use[best]],
        candidate=pl.col("candidate").replace(_NO_CANDIDATE, None),
    )
    return _shared_out(chosen).select("use", "first", "last", "candidate", "probability")


def _weighed(signals: dict[str, np.ndarray]) -> np.ndarray:
    return sum((weight * signals[name] for name, weight in WEIGHTS.items()), np.zeros(1))


def _dice(
    terms: Numbers, use: Numbers, side: Side, phrases: Numbers, low: Numbers, high: Numbers
) -> np.ndarray:
    """The Dice coefficient of each term and phrase: how regularly they meet in their other uses.

    "file name" meets "nom" as often as "nom de fichier", but only the latter is rare without it.
    """
    first, length = np.nonzero(phrases != _NO_PHRASE)
    everywhere = np.zeros(phrases.shape, np.int64)
    everywhere[first, length] = recurrences(side.fingerprints(first, first + length + 1))
    together = recurrences(terms[use] * 31 + side.fingerprints(low, high))
    return 2 * together / (recurrences(terms)[use] + everywhere[low, high - low - 1] + 1)


def _phrase_table(side: Side, candidates: _Runs) -> Numbers:
    """For each first word and each length less one: a candidate's place, or one of the _NO values.

    A phrase that is no candidate starts and ends with a whole content word, and crosses no
    punctuation.
    """
    stretch, count = side.stretch, len(side.token)
    begins = np.diff(side.token, prepend=-1) > 0
    last = np.arange(count)[:, None] + np.arange(LONGEST_PHRASE)
    inside, last = last < count, last.clip(None, count - 1)
    whole = (begins & side.content)[:, None] & (np.roll(begins, -1) & side.content)[last]
    whole &= inside & (stretch[:, None] == stretch[last])
    table = np.where(whole, np.int32(_NO_CANDIDATE), np.int32(_NO_PHRASE))
    length = candidates.high - candidates.low
    fitting = np.flatnonzero((length > 0) & (length <= LONGEST_PHRASE))
    table[candidates.low[fitting], length[fitting] - 1] = fitting
    return table


@dataclass(frozen=True)
class _TermLinks:
    """Links between content words, as running sums over each use's target words."""

    explained: Floats  # how far the term's words explain the target's words
    covered: Floats  # how far the target's words explain the term's
    agreed: Floats  # the smaller of these two
    foreign: Floats  # how far the words around the term explain the target's words
    strongest: Numbers  # the target word that is most closely linked with the term

    @classmethod
    def of(cls, terms: _Runs, batch: Batch, source: Side, target: Side) -> "_TermLinks":
        unit, first = np.searchsorted(batch.units, terms.row), source.bounds[terms.row]
        of_source, of_target = (side.padded(side.content, batch.units) for side in (source, target))
        content = of_source[:, :, None] & of_target[:, None, :]
        forward, backward = (_running(links * content) for links in (batch.forward, batch.backward))
        explained, covered = (
            sums[unit, terms.high - first] - sums[unit, terms.low - first]
            for sums in (forward, backward)
        )
        return cls(
            _running(explained),
            _running(covered),
            _running(np.minimum(explained, covered)),
            _running(forward[unit, -1] - explained),
            target.bounds[terms.row] + (explained + covered).argmax(axis=1),
        )


def _running(values: Floats) -> Floats:
    """Sums along the second axis, starting from 0, so that a run's sum is one subtraction."""
    sums = np.zeros((len(values), values.shape[1] + 1, *values.shape[2:]), np.float32)
    np.cumsum(values, axis=1, out=sums[:, 1:])
    return sums


def _around(
    words: Numbers, rows: Numbers, phrases: Numbers, side: Side
) -> tuple[Numbers, Numbers, Numbers]:
    """The phrases that hold each word: its place in `words`, their first word and their length."""
    low = words[:, None] - _BEFORE
    usable = (low >= side.bounds[rows, None]) & (phrases[low.clip(0), _LENGTH - 1] != _NO_PHRASE)
    owner, shape = np.nonzero(usable)
    return owner, low[owner, shape], _LENGTH[shape]


def _signals(
    links: _TermLinks, owner: Numbers, term: _Runs, phrase: _Runs, source: Side, target: Side
) -> dict[str, np.ndarray]:
    """What speaks for or against each phrase. `owner` is its term's place in `links`."""
    first = target.bounds[phrase.row]

    def total(sums: Floats) -> Floats:
        return sums[owner, phrase.high - first] - sums[owner, phrase.low - first]

    def loose(neighbour: Numbers) -> Floats:
        """How far a neighbouring word is left with nothing to translate, if the phrase omits it."""
        place = (neighbour - first).clip(0)
        taken = links.foreign[owner, place + 1] - links.foreign[owner, place]
        return (neighbour >= 0) * (1 - taken)

    term_words = source.content_words(term.low, term.high).clip(1)
    words = target.content_words(phrase.low, phrase.high).clip(1)
    tokens = target.token[phrase.high - 1] - target.token[phrase.low] + 1
    explained, covered = total(links.explained), total(links.covered)
    return {
        "covered": covered / term_words,
        "explained": explained / words,
        "agreed": total(links.agreed) / np.maximum(term_words, words),
        "missed": links.explained[owner, -1] - explained,
        "foreign": total(links.foreign),
        "loose_before": loose(target.previous_content[phrase.low]),
        "loose_after": loose(target.next_content[phrase.high - 1]),
        "extra_words": (words - term_words).clip(0),
        "tokens": tokens,
        "one_token": tokens == 1,
        "both_open": term.has(Trait.OPENS) & phrase.has(Trait.OPENS),
        "both_end": term.has(Trait.ENDS) & phrase.has(Trait.ENDS),
        "other_class": term.has(Trait.ADJECTIVAL) != phrase.has(Trait.ADJECTIVAL),
    }


def _shared_out(chosen: pl.DataFrame) -> pl.DataFrame:
    """Where uses chose the same phrase, lower the probability of those that fit it less well.

    A part of a term gets nothing from the term's translation: "pump" is not "Wärmepumpe".
    """
    probability, length = pl.col("probability"), pl.col("term_length")
    ordered = chosen.sort("probability", "use", descending=True)
    is_part = (length < length.first().over("first", "last")) & (pl.col("foreign") > FOREIGN_WORD)
    lowered = probability * probability / probability.first().over("first", "last")
    return ordered.filter(~is_part).with_columns(probability=lowered)


def _first_maxima(values: np.ndarray, group: Numbers) -> Numbers:
    """The place of the greatest value in each run of one `group`."""
    greatest = np.zeros(group.max(initial=0) + 1)
    np.maximum.at(greatest, group, values)
    places = np.flatnonzero(values == greatest[group])
    return places[np.diff(group[places], prepend=-1) != 0]
