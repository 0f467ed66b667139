"""The JSON API of every change that a reviewer can make."""

from collections.abc import Iterator
from typing import Annotated, Any
from uuid import uuid4

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from termloom import glossary
from termloom.glossary import Entry, Form, PartOfSpeech, Status, Usage, Verdict, importing
from termloom.glossary.importing.entries import as_entries
from termloom.store import review_log
from termloom.store.mongo import open_corpus
from termloom.store.reviews import Reviewer
from termloom.store.terms import readable_run
from termloom.web.access import CorpusName, Editor, MongoUri
from termloom.web.parameters import (
    Key,
)
from termloom.web.render import PAGE_ROWS

Json = dict[str, Any]
Spelling = Annotated[
    str,
    BeforeValidator(lambda text: glossary.tidy(text) if isinstance(text, str) else text),
    Field(min_length=1, max_length=glossary.TERM_CHARACTERS),
]
Text = Annotated[str, Field(max_length=glossary.TEXT_CHARACTERS), AfterValidator(str.strip)]
router = APIRouter(prefix="/api/corpora/{corpus}/review")


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Deciding(Body):
    keys: Annotated[list[Key], Field(min_length=1, max_length=1_000)]
    status: Verdict
    seen: dict[str, Status] = {}


class Values(Body):
    headword: Spelling | None = None
    definition: Text | None = None
    note: Text | None = None
    subject: Text | None = None
    part_of_speech: PartOfSpeech | None = None


class Editing(Body):
    key: Key
    entry: Key
    values: Values = Values()
    was: dict[str, str] = {}
    usages: dict[Spelling, Usage] = {}


class Merging(Body):
    keys: Annotated[list[Key], Field(min_length=2, max_length=PAGE_ROWS)]


class Splitting(Body):
    key: Key
    entry: Key
    spellings: list[str]


class Adding(Body):
    term: Spelling
    definition: Text = ""


def _reviewer(name: Editor, corpus: CorpusName, uri: MongoUri) -> Iterator[Reviewer]:
    with open_corpus(uri, corpus) as database:
        yield Reviewer(database, name)


Reviewing = Annotated[Reviewer, Depends(_reviewer, scope="function")]


@router.post("/decide")
def decide(reviewer: Reviewing, asked: Deciding) -> Json:
    change = reviewer.decide(asked.keys, asked.status, asked.seen)
    return {"summary": change.summary, "statuses": reviewer.statuses(asked.keys)}


@router.post("/edit")
def edit(reviewer: Reviewing, asked: Editing) -> Json:
    values = asked.values.model_dump(exclude_none=True)
    change = reviewer.edit(asked.key, asked.entry, values, asked.was, asked.usages)
    return {"summary": change.summary}


@router.post("/merge")
def merge(reviewer: Reviewing, asked: Merging) -> Json:
    return {"summary": reviewer.merge(asked.keys).summary}


@router.post("/split")
def split(reviewer: Reviewing, asked: Splitting) -> Json:
    return {"summary": reviewer.split(asked.key, asked.entry, asked.spellings).summary}


@router.post("/add")
def add(reviewer: Reviewing, asked: Adding) -> Json:
    entry = Entry(uuid4().hex, [Form(asked.term, "preferred")], definition=asked.definition)
    return {"summary": reviewer.add([(entry, "accepted")], f"Added “{asked.term}”").summary}


@router.post("/undo")
def undo(reviewer: Reviewing) -> Json:
    return {"summary": review_log.undo(reviewer.database, reviewer.name).summary}


async def _upload(request: Request) -> bytes:
    data = bytearray()
    async for chunk in request.stream():
        data += chunk
        if len(data) > importing.MAX_BYTES:
            raise HTTPException(
                413, f"the file is over {importing.MAX_BYTES // 10**6} MB; split it"
            )
    return bytes(data)


@router.post("/import")
def import_glossary(
    reviewer: Reviewing,
    data: Annotated[bytes, Depends(_upload)],
    filename: Annotated[str, Query(max_length=255)],
    status: Verdict = "accepted",
) -> Json:
    file = importing.read_glossary(filename, data, readable_run(reviewer.database)["language"])
    found = as_entries(file, status)
    entries = f"{len(found):,} {'entry' if len(found) == 1 else 'entries'}"
    change = reviewer.add(found, f"Imported {entries} from {filename}")
    summary = ". Skipped ".join([change.summary, *file.skipped])
    return {"summary": summary, "entries": len(found), "skipped": file.skipped}
