"""Making collections and indexes, in the way that suits a lone server, replicas or shards."""

from pymongo import IndexModel
from pymongo.collection import Collection

from termloom.store.mongo import Database, Document

# Rows are written in rank order, so sharding by range would send every write to one shard. Hashed
# ranks spread evenly and stay unique, and a page is still a short scan of each shard's `_id` index.
SHARD_KEY = {"_id": "hashed"}


def is_sharded(database: Database) -> bool:
    return database.client.is_mongos


def create_collection(collection: Collection[Document]) -> None:
    database = collection.database
    if not is_sharded(database):
        database.create_collection(collection.name, check_exists=False)
        return
    database.client.admin.command("shardCollection", collection.full_name, key=SHARD_KEY)


def create_indexes(collection: Collection[Document], *indexes: IndexModel) -> None:
    # By default a build waits for every replica, and so for ever if one is down.
    server = collection.database.command("hello")
    replicated = "setName" in server or is_sharded(collection.database)
    quorum: Document = {"commitQuorum": "majority"} if replicated else {}
    collection.create_indexes(list(indexes), **quorum)
