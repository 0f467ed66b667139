"""The glossary at one moment: all its entries, linked to the terms of one run.

Pages, the API, search, exports and the rules all see an entry through `Glossary.shown` and
`Glossary.status`, so they cannot disagree about it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from termloom.errors import UsageError
from termloom.glossary import MAX_VARIANTS, Status, Usage, fold_case, status_of
from termloom.glossary.changes import Edits, StaleError
from termloom.glossary.entries import Entry, Variant
from termloom.glossary.links import Linker, ListedTerm, naming_variants
from termloom.glossary.ranked import RankedTerms
from termloom.text.keys import concept
from termloom.text.search_words import query_words

# An entry that holds no ranked term has this sign and its id for a key.
UNLISTED = "~"
Index = dict[str, tuple[str, ...]]  # the ids of entries


@dataclass(eq=False)
class Glossary:
    linker: Linker
    entries: dict[str, Entry] = field(default_factory=dict)  # as stored, by id
    _senses: dict[str, dict[str, int]] = field(default_factory=dict)  # by id, then by concept
    _by_concept: Index = field(default_factory=dict)
    _by_spelling: Index = field(default_factory=dict)

    @classmethod
    def of(cls, terms: RankedTerms, entries: Iterable[Entry] = ()) -> Self:
        return cls(Linker(terms)).after({entry.id: entry for entry in entries})

    @property
    def language(self) -> str:
        return self.linker.terms.language

    @property
    def target(self) -> str | None:
        """The language that the run translates into, or else the entries' only other one."""
        if target := self.linker.terms.target:
            return target
        codes = {v.language for entry in self.entries.values() for v in entry.translations}
        return codes.pop() if len(codes) == 1 else None

    def after(self, edits: Edits) -> Self:
        """A new glossary with these edits made."""
        indexes = dict(self._senses), dict(self._by_concept), dict(self._by_spelling)
        copy = type(self)(self.linker, dict(self.entries), *indexes)
        copy.put(edits)
        return copy

    def put(self, edits: Edits) -> None:
        """Make the edits in place. Use it only on a copy from `after` that nobody else reads."""
        self.linker.load(v for entry in edits.values() if entry for v in naming_variants(entry))
        for entry_id, entry in edits.items():
            if old := self.entries.pop(entry_id, None):
                _unlist(self._by_concept, self._senses.pop(entry_id), entry_id)
                _unlist(self._by_spelling, _spellings(old), entry_id)
            if entry:
                self.entries[entry_id], self._senses[entry_id] = entry, self.linker.senses(entry)
                _list(self._by_concept, self._senses[entry_id], entry_id)
                _list(self._by_spelling, _spellings(entry), entry_id)

    # Which entries and terms belong together

    def about(self, name: str) -> list[Entry]:
        """Every entry with a spelling of the concept, in the order of their senses."""
        entries = (self.entries[entry_id] for entry_id in self._by_concept.get(name, ()))
        return sorted(entries, key=lambda e: (self._senses[e.id][name], *_alphabetical(e)))

    def holders(self, name: str) -> list[Entry]:
        """The entries that a concept's term stands for: several, if a run joined their terms."""
        entries = self.about(name)
        senses = [self._senses[entry.id][name] for entry in entries]
        return entries[: senses.count(senses[0])] if entries else []

    def held(self, entry: Entry) -> list[str]:
        """The concepts whose terms stand for this entry."""
        if entry.id not in self.entries:
            return [name for name in self.linker.senses(entry) if not self.about(name)]
        return [name for name in self._senses[entry.id] if entry.id in _ids(self.holders(name))]

    def terms(self, entry: Entry) -> list[ListedTerm]:
        return list(filter(None, map(self.linker.listed, self.held(entry))))

    def key(self, entry: Entry, near: str = "") -> str:
        """The key under which `find` gives the entry. A merged one has several: prefer `near`."""
        keys = [term.key for term in self.terms(entry)] or [UNLISTED + entry.id]
        return next((key for key in keys if concept(key) == concept(near)), keys[0])

    def rivals(self, entry: Entry) -> list[Entry]:
        """The other entries that hold one of its terms."""
        sharing = (other for name in self.held(entry) for other in self.holders(name))
        return list({other.id: other for other in sharing if other.id != entry.id}.values())

    def other_senses(self, entry: Entry) -> list[Entry]:
        sharing = (other for name in self.linker.senses(entry) for other in self.about(name))
        skipped = {entry.id, *_ids(self.rivals(entry))}
        return list({other.id: other for other in sharing if other.id not in skipped}.values())

    def spelt(self, text: str) -> list[Entry]:
        """The entries that have this spelling in any role. Those that it heads come first."""
        entries = (self.entries[name] for name in self._by_spelling.get(fold_case(text), ()))

        def order(entry: Entry) -> tuple:
            other_headword = entry.headword != text, fold_case(entry.headword) != fold_case(text)
            return *other_headword, entry.variants[0].sense, *_alphabetical(entry)

        return sorted(entries, key=order)

    def owner(self, variant: Variant, besides: Entry) -> Entry | None:
        """Another entry that already has this spelling, or holds its ranked term."""
        for other in self.spelt(variant.text):
            own = (fold_case(named.text) for named in naming_variants(other))
            if other.id != besides.id and fold_case(variant.text) in own:
                return other
        name = self.linker.concept_of(variant)
        if name in self.linker.senses(besides):
            return None
        return next((other for other in self.holders(name) if other.id != besides.id), None)

    def typed_variant(self, entry: Entry, variant: Variant) -> Variant:
        """Complete a variant that a person gives the entry, with what the run knows of it."""
        if variant.language != entry.language:
            return variant
        if variant.acronym or self.linker.is_acronym(variant):
            return replace(variant, acronym=True)
        name, senses = self.linker.concept_of(variant), self.linker.senses(entry)
        term = self.linker.listed(name)
        claims = name in senses or variant.usage != "deprecated"
        return replace(
            variant,
            key=term.key if term and claims else None,
            sense=senses[name] if name in senses else self.next_sense(name, entry),
        )

    def next_sense(self, name: str, besides: Entry) -> int:
        others = (other for other in self._by_concept.get(name, ()) if other != besides.id)
        return max((self._senses[other][name] + 1 for other in others), default=0)

    # How an entry is shown

    def shown(self, entry: Entry) -> Entry:
        """The entry with the spellings that the run has found since it was stored."""
        # A translation may be spelt as the term is, so only the headword's language is compared.
        own = entry.in_language(entry.language)
        typed = {v.text.lower() for v in own if v.by or v is entry.variants[0]}
        variants = [entry.variants[0]]
        variants += (
            v
            for v in entry.variants[1:]
            if v.by or v.language != entry.language or v.text.lower() not in typed
        )
        known = {text.lower() for text in (*entry.removed, *(v.text for v in own))}
        for name in self.held(entry):
            if not (term := self.linker.listed(name)) or len(self.holders(name)) > 1:
                continue
            for found in term.draft.variants:
                if found.text.lower() not in known and len(variants) < MAX_VARIANTS:
                    known.add(found.text.lower())
                    variants += self._adopted(entry, name, found)
        return replace(entry, variants=tuple(variants))

    def _adopted(self, entry: Entry, name: str, found: Variant) -> list[Variant]:
        if not found.acronym and self.owner(found, entry):
            return []
        # A new inflection of a deprecated term is deprecated too.
        usages = {
            variant.usage
            for variant in naming_variants(entry)
            if (variant.by or variant.usage == "preferred")
            and self.linker.concept_of(variant) == name
        }
        usage: Usage = "deprecated" if usages == {"deprecated"} else "admitted"
        return [replace(found, usage=usage, sense=self.linker.senses(entry).get(name, 0))]

    def draft(self, entry: Entry) -> Entry:
        """A term's draft, less the spellings and the id that stored entries have taken."""
        if not self.entries:
            return entry
        while entry.id in self.entries:
            entry = replace(entry, id=f"{entry.id}x")
        headword, *others = entry.variants
        free = (
            v for v in others if v.acronym or not self.spelt(v.text) or not self.owner(v, entry)
        )
        return replace(entry, variants=(headword, *free))

    def drafts(self, entries: Sequence[Entry]) -> list[Entry]:
        """As `draft`, with one look-up for all the spellings that a stored entry also has."""
        if self.entries:
            shared = (e for e in entries if any(self.spelt(v.text) for v in e.variants[1:]))
            self.linker.load(variant for entry in shared for variant in entry.variants)
        return list(map(self.draft, entries))

    def status(self, entry: Entry) -> Status:
        if entry.status == "undecided":
            return "undecided"
        return status_of(other.status for other in (entry, *self.rivals(entry)))

    def term_status(self, key: str) -> Status:
        return status_of(map(self.status, self.holders(concept(key))))

    def part_of_speech(self, entry: Entry) -> str:
        """The entry's own, or else that of its term in the corpus."""
        if entry.part_of_speech or not (terms := self.terms(entry)):
            return entry.part_of_speech or "noun"
        return self.linker.parts_of_speech([terms[0].key])[terms[0].key]

    def headwords(self, keys: Iterable[str]) -> dict[str, str]:
        """The headword of each of these terms that has an entry."""
        return {key: found[0].headword for key in keys if (found := self.holders(concept(key)))}

    @cached_property
    def decided(self) -> dict[str, Status]:
        """The status of each ranked term that has one, by key."""
        terms = filter(None, map(self.linker.listed, self._by_concept))
        statuses = ((term.key, self.term_status(term.key)) for term in terms)
        return {key: status for key, status in statuses if status != "undecided"}

    # Finding entries

    def find(self, key: str) -> list[Entry]:
        """The entries, as shown, or else the draft, of a key or a spelling. Empty if none."""
        if key.startswith(UNLISTED) and (entry := self.entries.get(key[1:])):
            return [self.shown(entry)]
        name = concept(key)
        if not self.linker.listed(name):
            name = self.linker.concept_of(Variant(key, self.language))
        term, holders, spelt = self.linker.listed(name), self.holders(name), self.spelt(key)
        # The spelling may have been split off from its term, or be an unlisted entry's acronym.
        if spelt and not (term and term.key == key) and spelt[0].id not in _ids(holders):
            heads = fold_case(spelt[0].headword) == fold_case(key)
            holders = spelt[:1] if heads or not (term or holders) else holders
        if holders or not term:
            return list(map(self.shown, holders))
        return [self.draft(term.draft)]

    def find_all(self, keys: Sequence[str]) -> dict[str, list[Entry]]:
        """As `find`, but a key that finds nothing is an error."""
        self.linker.load_concepts(map(concept, keys))
        unknown = (key for key in keys if not self.linker.listed(concept(key)))
        self.linker.load(Variant(key, self.language) for key in unknown)
        found = {key: self.find(key) for key in keys}
        for key in (key for key in keys if not found[key]):
            if key.startswith(UNLISTED):
                raise StaleError("this entry has just been merged or removed; reload the page")
            raise UsageError(f"the current run has no term “{key}”; add it to the glossary")
        return found

    def entry(self, key: str, entry_id: str) -> Entry:
        """The stored entry with this id, or the key's draft if it has that id."""
        if entry_id in self.entries:
            return self.shown(self.entries[entry_id])
        for entry in self.find(key):
            if entry.id == entry_id:
                return entry
        raise StaleError(
            "this entry has been merged or removed; copy your text and reload the page"
        )

    def search(self, text: str = "") -> list[Entry]:
        """In alphabetical order, the entries in which each word of the text begins a word."""
        if not text.strip():
            return self._alphabetical
        wanted = [f" {word}" for word in query_words(text)]
        return [e for e, words in self._searchable if wanted and all(w in words for w in wanted)]

    @cached_property
    def _alphabetical(self) -> list[Entry]:
        return sorted(self.entries.values(), key=_alphabetical)

    @cached_property
    def _searchable(self) -> list[tuple[Entry, str]]:
        texts = [" ".join(v.text for v in self.shown(e).variants) for e in self._alphabetical]
        words = self.linker.search_words(texts)
        return [(entry, words[text]) for entry, text in zip(self._alphabetical, texts, strict=True)]


def _alphabetical(entry: Entry) -> tuple[str, str]:
    return entry.headword.casefold(), entry.id


def _ids(entries: Iterable[Entry]) -> list[str]:
    return [entry.id for entry in entries]


def _spellings(entry: Entry) -> set[str]:
    return {fold_case(variant.text) for variant in entry.in_language(entry.language)}


def _list(index: Index, names: Iterable[str], entry_id: str) -> None:
    for name in names:
        index[name] = (*index.get(name, ()), entry_id)


def _unlist(index: Index, names: Iterable[str], entry_id: str) -> None:
    for name in names:
        index[name] = tuple(other for other in index[name] if other != entry_id)
