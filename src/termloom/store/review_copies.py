"""Copying a corpus's reviews out of MongoDB and back, as one whole: its collections must agree."""

from pymongo import IndexModel
from typing_extensions import TypedDict

from termloom.errors import UnavailableError
from termloom.store.mongo import Database, Document, stamp
from termloom.store.sharding import create_indexes

PREFIX = "review"
READINGS = 10


class CollectionCopy(TypedDict):
    rows: list[Document]
    indexes: list[Document]


Copy = dict[str, CollectionCopy]


def take(database: Database) -> Copy:
    """Read the reviews until two readings agree, since a lone server offers no snapshot."""
    previous = _read(database)
    for _ in range(READINGS):
        if (current := _read(database)) == previous:
            return current
        previous = current
    raise UnavailableError(f"the reviews in {database.name} keep changing; try again shortly")


def holds(whole: Copy, part: Copy) -> bool:
    """Whether every record of `part` is in `whole`, unchanged."""
    known = {(name, repr(row.get("_id"))): row for name in whole for row in whole[name]["rows"]}
    return all(
        known.get((name, repr(row["_id"]))) == row for name in part for row in part[name]["rows"]
    )


def put(database: Database, copy: Copy) -> None:
    """Make the reviews equal the copy. If it is cut short, it can be run again."""
    stamp(database)
    # The log goes first and comes back last, so a reader never takes half of `review` for all.
    for name in reversed(_names(database)):
        database[name].drop()
    for name, saved in sorted(copy.items()):
        if saved["indexes"]:
            create_indexes(database[name], *(IndexModel(**index) for index in saved["indexes"]))
        if saved["rows"]:
            database[name].insert_many(saved["rows"])


def _names(database: Database) -> list[str]:
    ours = {"name": {"$regex": f"^{PREFIX}"}, "type": "collection"}
    return sorted(database.list_collection_names(filter=ours))


def _read(database: Database) -> Copy:
    return {
        name: {
            "rows": list(database[name].find().sort("_id")),
            "indexes": [
                {"keys": index.pop("key"), **index}
                for title, index in database[name].index_information().items()
                if title != "_id_"
            ],
        }
        for name in _names(database)
    }
