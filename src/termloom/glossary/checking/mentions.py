"""Finding where texts use a glossary's terms, and which of their spellings they use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from termloom.glossary.checking.likeness import forced_capitals, likeness, may_be, only_inflected
from termloom.glossary.checking.rules import Rule
from termloom.glossary.entries import Variant
from termloom.methods.terms.contexts import REACH
from termloom.text.languages import Language
from termloom.text.phrase_search import PhraseFinder, Words


class Spelling(NamedTuple):
    variant: Variant
    rule: Rule

    @property
    def deprecated(self) -> bool:
        return self.variant.usage == "deprecated"


@dataclass(frozen=True)
class Mention:
    row: int  # the text that it is in
    start: int
    end: int
    found: str
    sentence: str
    rules: list[Rule]  # several, if the spelling has several senses
    deprecated: bool


@dataclass(frozen=True)
class TermFinder:
    """The spellings of a glossary in one language."""

    spellings: list[Spelling]
    phrases: PhraseFinder

    @classmethod
    def of(cls, rules: Sequence[Rule], language: Language) -> Self:
        spellings = [
            Spelling(variant, rule)
            for rule in rules
            for variant in rule.variants
            if variant.language == language.code
        ]
        verbs = (place for place, spelling in enumerate(spellings) if spelling.rule.verb)
        texts = [spelling.variant.text for spelling in spellings]
        return cls(spellings, PhraseFinder.of(texts, language, verbs))

    @property
    def language(self) -> Language:
        return self.phrases.language

    def mentions(
        self, texts: pl.Series, *, all_terms: bool = False, nested: bool = False
    ) -> Iterator[Mention]:
        """In the order of the text. Of terms that lie inside each other, only the longest counts.

        Without `all_terms`, sentences that can have no deprecated variant are passed over.
        `nested` also gives the approved terms inside others.
        """
        words = Words.of(texts, self.language)
        tokens, matches = words.tokens, self.phrases.find(words)
        first, last = matches["first"].to_numpy(), matches["last"].to_numpy()
        matches = matches.with_columns(
            sentence=tokens.sentence[first],
            low=tokens.start[tokens.opens][tokens.sentence[first]],
            high=tokens.end[tokens.closes][tokens.sentence[last]],
        )
        if not all_terms:
            deprecated = np.array([spelling.deprecated for spelling in self.spellings], np.bool_)
            suspect = matches["sentence"].filter(deprecated[matches["phrase"].to_numpy()])
            matches = matches.filter(pl.col("sentence").is_in(suspect.implode()))
        spans = matches.group_by("row", "start", "end", "low", "high").agg("phrase")
        spans = spans.sort("row", "start", "end", descending=[False, False, True])
        covered: dict[int, int] = defaultdict(int)  # how far each text's longer terms reach
        strings = texts.to_list()
        for row, start, end, low, high, phrases in spans.iter_rows():
            inside, text = end <= covered[row], strings[row]
            if inside and not nested:
                continue
            before, after = (
                text[max(low, start - REACH) : start],
                text[end : min(high, end + REACH)],
            )
            used = self._used([self.spellings[n] for n in phrases], before, text[start:end], after)
            if not used or (inside and used[0].deprecated):
                continue
            covered[row] = max(end, covered[row])
            cut = "…" * (start - REACH > low), "…" * (end + REACH < high)
            sentence = " ".join(f"{cut[0]}{before}{text[start:end]}{after}{cut[1]}".split())
            found, rules = " ".join(text[start:end].split()), [spelling.rule for spelling in used]
            yield Mention(row, start, end, found, sentence, rules, used[0].deprecated)

    def _used(self, matched: list[Spelling], before: str, found: str, after: str) -> list[Spelling]:
        """Of the spellings that share the found words' key, those that were meant."""
        code = self.language.code
        matched = [spelling for spelling in matched if may_be(found, spelling.variant.text)]
        deprecated = [s for s in matched if s.deprecated and _covers(s, found, code)]
        # An entry that nobody has accepted only tells its own spellings apart.
        approved = [
            spelling
            for spelling in matched
            if not spelling.deprecated
            and (spelling.rule.accepted or any(other.rule is spelling.rule for other in deprecated))
        ]
        # A spelling that was only seen in the corpus may be an inflection of a deprecated one.
        stated = [spelling for spelling in approved if spelling.variant.is_confirmed]
        if not deprecated:
            return approved
        if not stated:
            return deprecated
        capitals = forced_capitals(before, found, after)

        def best(spellings: list[Spelling]) -> tuple[float, ...]:
            return max(likeness(found, capitals, s.variant.text, code) for s in spellings)

        return deprecated if best(deprecated) > best(stated) else approved


def _covers(deprecated: Spelling, found: str, language: str) -> bool:
    """Whether the found words are a use of the deprecated spelling.

    If the entry approves no other word, only that very spelling may be wrong, as with "e-mail".
    Then only its inflections count.
    """
    rule = deprecated.rule
    if rule.verb or rule.approved(language):
        return True
    return only_inflected(found, deprecated.variant.text, language)
