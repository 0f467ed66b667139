"""Found definitions: what the review queue shows of them, and the API that adopts one."""

from collections.abc import Sequence
from dataclasses import asdict

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from termloom.glossary.changes import StaleError
from termloom.store.definitions import found_definitions
from termloom.store.mongo import Database, Document
from termloom.store.review_log import read_glossary
from termloom.text.keys import concept
from termloom.web.parameters import Key
from termloom.web.review_api import Body, Json, Reviewing, Text

router = APIRouter(prefix="/api/corpora/{corpus}/review")


class Adopting(Body):
    key: Key
    text: Text
    entry: Key | None = None
    was: str = ""


@router.post("/adopt", response_model=None)
def adopt(reviewer: Reviewing, asked: Adopting) -> Json | JSONResponse:
    try:
        outcome = reviewer.adopt(asked.key, asked.entry, asked.text, asked.was)
    except StaleError as error:
        clashes = list(map(asdict, error.clashes))
        return JSONResponse({"detail": str(error), "clashes": clashes}, 409)
    return {"summary": outcome.summary}


def queue_definitions(database: Database, run: Document, keys: Sequence[str]) -> Document:
    """By key, the entry's `own` definition or else the best that was `found`."""
    glossary, shown = read_glossary(database, run), dict[str, Document]()
    for key, found in zip(keys, found_definitions(database, run["_id"], keys), strict=True):
        texts = (entry.definition for entry in glossary.holders(concept(key)))
        if own := next(filter(None, texts), None):
            shown[key] = {"own": own}
        elif found:
            shown[key] = {"found": found[0]}
    return shown
