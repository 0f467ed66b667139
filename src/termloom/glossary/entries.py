"""An entry: what people have said about one concept, and who said it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

from termloom.errors import UsageError
from termloom.glossary import MAX_VARIANTS, Status, Usage, Verdict, status_of

TEXTS = ("definition", "note", "subject", "part_of_speech")
# In `set_by`, this and a language's code name the definition in that language.
OTHER_DEFINITION = "definition in "
ADAPTED_FROM = "adapted from "


@dataclass(frozen=True)
class Author:
    """Who makes a change, and when."""

    name: str
    at: datetime = field(default_factory=lambda: datetime.now(UTC))


@dataclass(frozen=True)
class Variant:
    text: str
    language: str
    usage: Usage = "admitted"
    acronym: bool = False
    # The key of the ranked term in which it was seen.
    key: str | None = None
    # Who typed it or chose its usage. None if it was only found in the corpus.
    by: str | None = None
    # When several entries have spellings of one ranked term, the lowest sense holds that term.
    sense: int = 0

    @property
    def is_confirmed(self) -> bool:
        """False for one that was only found in a text."""
        return bool(self.by) or self.usage != "admitted"

    @property
    def chosen_usage(self) -> Usage | None:
        return self.usage if self.is_confirmed else None


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    by: str
    at: datetime
    term: str  # the headword that was decided on, which tells the sides of a merge apart


@dataclass(frozen=True)
class Entry:
    id: str
    variants: tuple[Variant, ...]  # the first is the headword
    decisions: tuple[Decision, ...] = ()
    definition: str = ""
    note: str = ""
    subject: str = ""
    part_of_speech: str = ""
    other_definitions: Mapping[str, str] = field(default_factory=dict)  # by language
    # Who set the headword and each of the texts, by the field's name.
    set_by: Mapping[str, str] = field(default_factory=dict)
    # Spellings that were deleted or split off. No refresh or import brings them back.
    removed: tuple[str, ...] = ()
    # The language and spelling of each translation that was removed as wrong, or corrected.
    removed_translations: tuple[tuple[str, str], ...] = ()
    # Where the definition is quoted from, if it was adopted or its file named a source.
    definition_source: str = ""
    last_change: Author | None = field(default=None, compare=False)

    @property
    def headword(self) -> str:
        return self.variants[0].text

    @property
    def language(self) -> str:
        """The language of the headword and the definition."""
        return self.variants[0].language

    @property
    def status(self) -> Status:
        """By its own decisions. `Glossary.status` also considers entries about the same term."""
        return status_of(decision.verdict for decision in self.decisions)

    @property
    def translations(self) -> list[Variant]:
        """The variants in other languages than the headword's."""
        return [variant for variant in self.variants if variant.language != self.language]

    @property
    def has_deleted_definition(self) -> bool:
        return not self.definition and "definition" in self.set_by

    def in_language(self, language: str) -> list[Variant]:
        return [variant for variant in self.variants if variant.language == language]

    def variant(self, text: str, language: str | None = None) -> Variant | None:
        """The language is the headword's unless one is given."""
        return next(
            (v for v in self.in_language(language or self.language) if v.text == text), None
        )

    def was_removed(self, text: str) -> bool:
        return text.lower() in map(str.lower, self.removed)

    def with_text(self, name: str, value: str, by: str) -> Self:
        if value == getattr(self, name):
            return self
        changed: dict[str, Any] = {name: value, "set_by": {**self.set_by, name: by}}
        if name == "definition":
            changed["definition_source"] = self._source_of_rewritten(value)
        return replace(self, **changed)

    def _source_of_rewritten(self, text: str) -> str:
        """The source to cite once the definition is changed to `text`.

        An edited definition is "adapted from" its source. A wholly new one has no source.
        """
        old, new = (set(re.findall(r"\w+", each.lower())) for each in (self.definition, text))
        if not self.definition_source or 2 * len(old & new) < min(len(old), len(new)) or not new:
            return ""
        if old == new:  # only a capital or a full stop was added
            return self.definition_source
        return ADAPTED_FROM + self.definition_source.removeprefix(ADAPTED_FROM)

    def with_other_definition(self, language: str, text: str, by: str) -> Self:
        return replace(
            self,
            other_definitions={**self.other_definitions, language: text},
            set_by={**self.set_by, OTHER_DEFINITION + language: by},
        )

    def with_variant(self, variant: Variant) -> Self:
        """Add the variant, or put it in the place of the one with its spelling."""
        old = self.variant(variant.text, variant.language)
        variants = tuple(variant if own is old else own for own in self.variants)
        return replace(self, variants=variants if old else (*variants, variant)).reconciled()

    def reconciled(self) -> Self:
        """A spelling that the entry has again no longer counts as removed."""
        return replace(
            self,
            removed=tuple(text for text in self.removed if not self.variant(text)),
            removed_translations=tuple(
                (code, text)
                for code, text in self.removed_translations
                if not self.variant(text, code)
            ),
        )

    def with_headword(self, variant: Variant, by: str) -> Self:
        """The former headword stays as an admitted variant."""
        if variant.text == self.headword:
            return self
        former, *others = self.with_variant(variant).variants
        return replace(
            self,
            variants=(
                replace(variant, usage="preferred", by=by),
                replace(former, usage="admitted"),
                *(other for other in others if other is not variant),
            ),
            decisions=tuple(
                replace(decision, term=variant.text) if decision.term == former.text else decision
                for decision in self.decisions
            ),
            set_by={**self.set_by, "headword": by},
            removed=tuple(text for text in self.removed if text != variant.text),
        )

    def without(self, *variants: Variant) -> Self:
        return replace(
            self,
            variants=tuple(variant for variant in self.variants if variant not in variants),
            removed=tuple(dict.fromkeys([*self.removed, *(variant.text for variant in variants)])),
        )

    def without_translation(self, language: str, text: str) -> Self:
        old = self.variant(text, language)
        return replace(
            self,
            variants=tuple(variant for variant in self.variants if variant is not old),
            removed_translations=tuple(
                dict.fromkeys([*self.removed_translations, (language, text)])
            ),
        )

    def checked(self) -> Self:
        """The corpus supplies up to `MAX_VARIANTS`, and people may add as many again."""
        if len(self.variants) > 2 * MAX_VARIANTS:
            raise UsageError(f"the entry “{self.headword}” would have too many variants; split it")
        return self
