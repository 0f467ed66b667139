"""Choosing, for each use of a term, the run of target words that translates it."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from termloom.methods.terms.candidates.traits import Trait
from termloom.methods.terms.translations.alignment import Batch
from termloom.methods.terms.translations.jumps import Floats
from termloom.methods.terms.translations.words import Side
from termloom.text.tokens import Flags, Numbers

LONGEST_PHRASE = 9  # in words, as `Side` counts them
# What each of `_signals` adds to a phrase's log odds, and the log odds that no phrase is right.
# They were fitted by logistic regression: see docs/translations.md.
WEIGHTS = {
    "covered": 0.9,
    "explained": 1.8,
    "agreed": 1.3,
    "uncovered": -0.4,
    "unexplained": 0.4,
    "missed": -0.9,
    "foreign": -1.5,
    "longer": -0.5,
    "shorter": -0.4,
    "tokens": -0.5,
    "one_token": -0.9,
    "both_alone": 0.3,
    "both_open": 0.8,
    "both_end": 1.2,
    "other_class": -1.1,
    "candidate": 0.2,
}
NONE = 0.5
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
        options = _Runs(terms.row[use[owner]], low, low + length, traits[candidate])
        signals = _signals(links, owner, terms[use[owner]], options, source, target)
        signals["candidate"] = candidate >= 0
        odds = np.exp(sum(weight * signals[name] for name, weight in WEIGHTS.items()) - NONE)
        probability = odds / (1 + np.bincount(owner, odds))[owner]
        table = pl.DataFrame(
            {
                "use": use[owner],
                "first": target.token[low],
                "last": target.token[low + length - 1],
                "candidate": candidate,
                "probability": probability,
                "foreign": signals["foreign"],
                "term_length": (terms.high - terms.low)[use[owner]],
            }
        )
        best = _first_maxima(probability, owner)
        found.append(table[best])
    chosen = _shared_out(pl.concat(found))
    return chosen.with_columns(pl.col("candidate").replace(_NO_CANDIDATE, None))


def _phrase_table(side: Side, candidates: _Runs) -> Numbers:
    """For each first word and each length less one: a candidate's place, or one of the _NO values.

    A phrase that is no candidate starts and ends with a whole content word, and crosses no
    punctuation.
    """
    tokens, count = side.tokens, len(side.token)
    stretch = np.cumsum(tokens.opens | tokens.matching(r"^[^\p{L}\p{N}'’/-]"))[side.token]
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

    term_words = source.content_words(term.low, term.high).clip(1)
    words = target.content_words(phrase.low, phrase.high).clip(1)
    tokens = target.token[phrase.high - 1] - target.token[phrase.low] + 1
    explained, covered = total(links.explained), total(links.covered)
    return {
        "covered": covered / term_words,
        "explained": explained / words,
        "agreed": total(links.agreed) / np.maximum(term_words, words),
        "uncovered": term_words - covered,
        "unexplained": words - explained,
        "missed": links.explained[owner, -1] - explained,
        "foreign": total(links.foreign),
        "longer": (words - term_words).clip(0),
        "shorter": (term_words - words).clip(0),
        "tokens": tokens,
        "one_token": tokens == 1,
        "both_alone": term.has(Trait.ALONE) & phrase.has(Trait.ALONE),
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
    return ordered.filter(~is_part).with_columns(probability=lowered).drop("foreign", "term_length")


def _first_maxima(values: np.ndarray, group: Numbers) -> Numbers:
    """The place of the greatest value in each run of one `group`."""
    greatest = np.zeros(group.max(initial=0) + 1)
    np.maximum.at(greatest, group, values)
    places = np.flatnonzero(values == greatest[group])
    return places[np.diff(group[places], prepend=-1) > 0]
