"""Everything that a metric may know about a corpus."""

from dataclasses import dataclass

import narwhals as nw

from termloom.config.options import Options
from termloom.engines import Engine
from termloom.methods.terms import ranking
from termloom.methods.terms.candidates.reference import Reference
from termloom.methods.terms.candidates.uses import Uses
from termloom.methods.word_lists import WordLists
from termloom.text.languages import Language, find_language

# From this many words on, terms that occur once are hidden by default.
LARGE_CORPUS = 500_000


def default_min_frequency(words: int) -> int:
    return 1 if words < LARGE_CORPUS else 2


@dataclass(frozen=True)
class Evidence:
    engine: Engine
    options: Options
    lists: WordLists
    uses: Uses
    candidates: nw.LazyFrame  # see `counting.COUNTS` and `nesting.with_nesting`
    document_count: int
    word_count: int
    reference: Reference | None  # the user's own
    min_frequency: int

    @property
    def language(self) -> Language:
        return find_language(self.options.language_code)

    @property
    def documents(self) -> nw.LazyFrame:
        return self.uses.documents

    @property
    def wanted(self) -> nw.LazyFrame:
        """The candidates that need a score. The rarer ones still count towards those scores."""
        return ranking.at_least(self.candidates, self.min_frequency, 1)

    def visible(self, candidates: nw.LazyFrame, min_frequency: int | None = None) -> nw.LazyFrame:
        minimum = min_frequency or self.min_frequency
        return ranking.visible(candidates, self.options, self.lists, minimum, self.engine)
