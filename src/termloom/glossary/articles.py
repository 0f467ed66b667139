"""Putting a glossary together for export, for the command and the platform alike."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

from termloom.glossary import Status
from termloom.glossary.drafts import draft_entries
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.inflections import without_inflections
from termloom.glossary.ranked import FoundTranslation, RankedTerms
from termloom.glossary.snapshot import Glossary
from termloom.glossary.translations import USAGE_ORDER, translations_of
from termloom.methods.terms.contexts import Context
from termloom.methods.terms.definitions import FoundDefinition
from termloom.text.keys import concept

_BATCH_ENTRIES = 2_000


@dataclass(frozen=True)
class Article:
    """An entry with what the corpus says of it."""

    entry: Entry
    status: Status = "undecided"
    rank: int | None = None
    frequency: int = 0
    contexts: list[Context] = field(default_factory=list)
    corpus_part_of_speech: str = "noun"
    found_translations: Sequence[FoundTranslation] = ()  # best first
    found_definitions: Sequence[FoundDefinition] = ()  # best first

    @property
    def found_definition(self) -> FoundDefinition | None:
        """The one that an export offers, unless a person has written or deleted a definition."""
        is_settled = self.entry.definition or self.entry.has_deleted_definition
        return None if is_settled else next(iter(self.found_definitions), None)

    @property
    def part_of_speech(self) -> str:
        return self.entry.part_of_speech or self.corpus_part_of_speech

    @property
    def languages(self) -> dict[str, list[Variant]]:
        """The variants of each language, with the headword's language first.

        In each other language the preferred one leads, and the deprecated ones come last.
        """
        entry = self.entry
        found = {entry.language: entry.in_language(entry.language)}
        translations = [*entry.translations, *self._unconfirmed_translations()]
        for variant in sorted(translations, key=lambda v: USAGE_ORDER.index(v.chosen_usage)):
            found.setdefault(variant.language, []).append(variant)
        return found

    def _unconfirmed_translations(self) -> Iterable[Variant]:
        """Found translations stand in for a language in which nobody has preferred one."""
        if not self.found_translations or self.status == "rejected":
            return ()
        entry = self.entry
        settled = {v.language for v in entry.translations if v.usage == "preferred"}
        offered = [
            each.found
            for each in translations_of(entry, self.found_translations)
            if each.found and not each.usage and each.language not in settled
        ]
        variants = [Variant(each.headword, each.language) for each in offered]
        variants += (
            Variant(text, each.language, acronym=True) for each in offered for text in each.acronyms
        )
        taken = {*entry.removed_translations, *((v.language, v.text) for v in entry.translations)}
        new: dict[tuple[str, str], Variant] = {}
        for variant in variants:
            if (variant.language, variant.text) not in taken:
                new.setdefault((variant.language, variant.text), variant)
        return new.values()


def articles(
    glossary: Glossary, ranking: RankedTerms, *, accepted: bool = False, contexts: int = 1
) -> Iterator[Article]:
    """In the ranking's order, and then the entries that it does not list."""
    entries = [e for e in glossary.search() if not accepted or glossary.status(e) == "accepted"]
    reviewed = _reviewed(glossary, ranking, entries, contexts)
    drafts = () if accepted else _drafts(glossary, ranking, contexts)
    return heapq.merge(reviewed, drafts, key=lambda article: article.rank or inf)


def _reviewed(
    glossary: Glossary, ranking: RankedTerms, entries: Sequence[Entry], contexts: int
) -> Iterator[Article]:
    terms = {entry.id: glossary.terms(entry) for entry in entries}
    ranks = ranking.ranks({term.key for held in terms.values() for term in held})

    def rank(entry: Entry) -> int | None:
        return min((ranks[term.key] for term in terms[entry.id] if term.key in ranks), default=None)

    ordered = sorted(entries, key=lambda entry: rank(entry) or inf)
    for start in range(0, len(ordered), _BATCH_ENTRIES):
        batch = ordered[start : start + _BATCH_ENTRIES]
        descriptions = ranking.describe([glossary.key(entry) for entry in batch], contexts)
        shown = without_inflections(list(map(glossary.shown, batch)), ranking.language)
        for entry, exported, described in zip(batch, shown, descriptions, strict=True):
            yield Article(
                exported,
                glossary.status(entry),
                rank(entry),
                sum(term.frequency for term in terms[entry.id]),
                described.contexts,
                described.part_of_speech,
                described.translations,
                described.definitions,
            )


def _drafts(glossary: Glossary, ranking: RankedTerms, contexts: int) -> Iterator[Article]:
    for rows in ranking.pages():
        if glossary.entries:
            rows = [row for row in rows if not glossary.about(concept(row["key"]))]
        drafts = glossary.drafts(draft_entries(rows, ranking.language))
        drafts = without_inflections(drafts, ranking.language)
        descriptions = ranking.describe([row["key"] for row in rows], contexts)
        for row, draft, described in zip(rows, drafts, descriptions, strict=True):
            yield Article(
                draft,
                "undecided",
                row["rank"],
                row["frequency"],
                described.contexts,
                described.part_of_speech,
                described.translations,
                described.definitions,
            )
