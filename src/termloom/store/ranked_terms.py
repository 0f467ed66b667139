"""A stored run's terms, in the form that the glossary asks for."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from termloom.glossary.ranked import Description, Row
from termloom.methods.terms.tables import TERMS
from termloom.store import details, runs, translations
from termloom.store.definitions import found_definitions
from termloom.store.mongo import Database, Document, only
from termloom.store.results import HAS_ACRONYMS

PAGE_ROWS = 2_000
# MongoDB limits the size of a query.
_QUERY_VALUES = 20_000


@dataclass(frozen=True)
class RunTerms:
    database: Database
    run: Document
    metric: str = ""  # only `ranks` and `pages` need one
    page_rows: int = PAGE_ROWS

    @property
    def language(self) -> str:
        return self.run["language"]

    @property
    def target(self) -> str | None:
        return translations.target_of(self.run)

    def by_concept(self, concepts: Collection[str]) -> Mapping[str, Row]:
        found: Document = {}
        for part in _parts(concepts):
            found |= details.candidates(self.database, self.run["_id"], part)
        return found

    def concepts(self) -> Iterable[str]:
        collection = runs.collection(self.database, self.run["_id"], "candidates")
        return (row["concept"] for row in collection.find({}, only(["concept"])))

    def with_acronyms(self, acronyms: Collection[str]) -> Iterable[Row]:
        collection = runs.collection(self.database, self.run["_id"], "candidates")
        found = (
            collection.find({"acronyms": {"$in": p}, **HAS_ACRONYMS}) for p in _parts(acronyms)
        )
        return {row["key"]: row for rows in found for row in rows}.values()

    def ranks(self, keys: Collection[str]) -> Mapping[str, int]:
        rows = details.ranked(self.database, self.run["_id"], self.metric, keys, ["rank"])
        return {key: row["rank"] for key, row in rows.items()}

    def pages(self) -> Iterator[Sequence[Row]]:
        collection = runs.collection(self.database, self.run["_id"], self.metric)
        for offset in range(0, self.run["metrics"][self.metric]["rows"], self.page_rows):
            later = collection.find({"_id": {"$gt": offset}}, only(TERMS))
            yield list(later.sort("_id").limit(self.page_rows))

    def describe(self, keys: Sequence[str], contexts: int) -> list[Description]:
        described = details.described(self.database, self.run, keys, contexts)
        definitions = found_definitions(self.database, self.run["_id"], keys)
        translated = translations.translated_rows(self.database, self.run, keys)
        return [
            Description(
                about.get("part_of_speech", "noun"),
                sentences,
                translations.found_in(self.run, translated.get(key)),
                found,
            )
            for key, (about, sentences), found in zip(keys, described, definitions, strict=True)
        ]


def _parts(values: Collection[str]) -> Iterator[list[str]]:
    values = list(values)
    return (values[start : start + _QUERY_VALUES] for start in range(0, len(values), _QUERY_VALUES))
