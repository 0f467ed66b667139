"""What a glossary asks of a text: which spellings to avoid, and which are approved."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from termloom.glossary.entries import Variant
from termloom.glossary.importing.records import FileEntry, FileVariant
from termloom.glossary.snapshot import Glossary

_NAMED_SPELLINGS = 5


@dataclass(frozen=True)
class Rule:
    """One entry, reduced to what a check needs."""

    variants: tuple[Variant, ...]
    accepted: bool
    verb: bool = False

    def approved(self, language: str) -> list[str]:
        """Its spellings that may be used, the preferred one first."""
        own = (v for v in self.variants if v.language == language and v.usage != "deprecated")
        return [variant.text for variant in sorted(own, key=lambda v: v.usage != "preferred")]

    def deprecated(self, language: str) -> list[str]:
        return [v.text for v in self.variants if v.language == language and v.usage == "deprecated"]


def rules_of_glossary(glossary: Glossary) -> list[Rule]:
    """A rejected entry is no term, which is not to say that its words must be avoided."""
    rules = []
    for entry in map(glossary.shown, glossary.search()):
        if (status := glossary.status(entry)) != "rejected":
            said = (v for v in entry.variants if v.is_confirmed or v.language == entry.language)
            rules.append(Rule(tuple(said), status == "accepted", entry.part_of_speech == "verb"))
    return _useful(rules)


def rules_of_file(entries: Iterable[FileEntry]) -> list[Rule]:
    """As in an import, an entry with no status is accepted. No unconfirmed translation counts."""
    rules = []
    for entry in entries:
        variants = tuple(
            _as_variant(v, is_headword=v is entry.variants[0])
            for v in entry.variants
            if entry.status != "rejected" or v.usage == "deprecated"
            if v.usage or not v.found or v.language == entry.variants[0].language
        )
        rules.append(
            Rule(variants, entry.status in (None, "accepted"), entry.part_of_speech == "verb")
        )
    return _useful(rules)


def _as_variant(given: FileVariant, *, is_headword: bool) -> Variant:
    by = "file" if is_headword or given.usage or not given.found else None
    return Variant(given.text, given.language, given.usage or "admitted", by=by)


def _useful(rules: Iterable[Rule]) -> list[Rule]:
    """A translation that was found in a text, and that nobody has confirmed, is not approved."""
    useful = []
    for rule in rules:
        if rule.accepted or any(variant.usage == "deprecated" for variant in rule.variants):
            language = rule.variants[0].language
            variants = (v for v in rule.variants if v.is_confirmed or v.language == language)
            useful.append(replace(rule, variants=tuple(variants)))
    return useful


def caveats(rules: Sequence[Rule], language: str, target: str | None) -> list[str]:
    """What a user might expect of this glossary, and will not get."""
    notes = []
    if target and not any(rule.accepted and rule.approved(target) for rule in rules):
        notes.append(f"No accepted entry has a term in {target}, so no translation is checked.")
    if not target and not any(rule.deprecated(language) for rule in rules):
        notes.append(
            f"The glossary has no deprecated variant in {language}, so nothing is checked."
        )
    for code in filter(None, (language, target)):
        stated = (v for rule in rules if rule.accepted for v in rule.variants if v.is_confirmed)
        approved = {v.text for v in stated if v.language == code and v.usage != "deprecated"}
        both = sorted({text for rule in rules for text in rule.deprecated(code)} & approved)
        if both:
            more = f" and {len(both) - _NAMED_SPELLINGS:,} more" if both[_NAMED_SPELLINGS:] else ""
            names = ", ".join(f"“{text}”" for text in both[:_NAMED_SPELLINGS])
            notes.append(
                f"Not reported, as one entry approves what another deprecates: {names}{more}"
            )
    return notes
