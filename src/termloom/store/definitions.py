"""Reading the definitions that a run found. A run that did not look for them has none."""

from collections.abc import Sequence

from termloom.methods.terms.definitions import FoundDefinition
from termloom.store import runs
from termloom.store.mongo import Database
from termloom.text.keys import concept

DEFINITIONS = "definitions"


def found_definitions(
    database: Database, run_id: str, keys: Sequence[str]
) -> list[list[FoundDefinition]]:
    """For each key, best first."""
    concepts = [concept(key) for key in keys]
    rows = runs.collection(database, run_id, DEFINITIONS).find({"concept": {"$in": concepts}})
    found = {row["concept"]: row["definitions"] for row in rows}
    return [[FoundDefinition(**each) for each in found.get(name, ())] for name in concepts]
