"""The JSON API of every change that a reviewer can make."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.responses import JSONResponse
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from termloom import glossary
from termloom.glossary import PartOfSpeech, Status, Usage, Verdict, deciding, importing, intake
from termloom.glossary.changes import Outcome, StaleError, counted
from termloom.glossary.editing import Edit
from termloom.glossary.translating import Choice
from termloom.store.mongo import open_corpus
from termloom.store.reviews import Reviewer
from termloom.web.access import CorpusName, Editor, MongoUri
from termloom.web.parameters import Key
from termloom.web.render import PAGE_ROWS

# An import reports this many rows of each result.
REPORTED_ROWS = 500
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
    was_usages: dict[str, Usage] | None = None
    delete: list[str] = []


class Translating(Body):
    key: Key
    entry: Key | None = None
    language: Annotated[str, Field(pattern="^[a-z]{2,8}$")]
    text: Spelling
    usage: Usage | None = "preferred"
    corrects: Spelling | None = None
    seen: dict[str, Usage | None] | None = None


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
    summary, now = reviewer.decide(asked.keys, asked.status, asked.seen), reviewer.glossary()
    # A merged entry stands for several terms, and they have all changed.
    keys = deciding.keys_of(now, (entry for key in asked.keys for entry in now.find(key)))
    return {
        "summary": summary,
        "statuses": deciding.statuses(now, asked.keys),
        "related": deciding.statuses(now, [key for key in keys if key not in asked.keys]),
    }


@router.post("/edit", response_model=None)
def edit(reviewer: Reviewing, asked: Editing) -> Json | JSONResponse:
    values = asked.values.model_dump(exclude_none=True)
    change = Edit(values, asked.was, asked.usages, asked.was_usages, asked.delete)
    try:
        outcome = reviewer.edit(asked.key, asked.entry, change)
    except StaleError as error:
        return _clashed(error)
    return _answer(reviewer, outcome, asked.key)


@router.post("/translate", response_model=None)
def translate(reviewer: Reviewing, asked: Translating) -> Json | JSONResponse:
    choice = Choice(**asked.model_dump(exclude={"key", "entry"}))
    try:
        outcome = reviewer.translate(asked.key, asked.entry, choice)
    except StaleError as error:
        return _clashed(error)
    return _answer(reviewer, outcome, asked.key)


def _clashed(error: StaleError) -> JSONResponse:
    return JSONResponse({"detail": str(error), "clashes": list(map(asdict, error.clashes))}, 409)


@router.post("/merge")
def merge(reviewer: Reviewing, asked: Merging) -> Json:
    return _answer(reviewer, reviewer.merge(asked.keys), asked.keys[0])


@router.post("/split")
def split(reviewer: Reviewing, asked: Splitting) -> Json:
    return _answer(reviewer, reviewer.split(asked.key, asked.entry, asked.spellings), asked.key)


@router.post("/add")
def add(reviewer: Reviewing, asked: Adding) -> Json:
    return _answer(reviewer, reviewer.add(asked.term, asked.definition), asked.term)


def _answer(reviewer: Reviewer, outcome: Outcome, key: str) -> Json:
    """`key` finds the changed entry now. It is None if nothing changed."""
    entry = next(filter(None, outcome.edits.values()), None)
    return {"summary": outcome.summary, "key": entry and reviewer.glossary().key(entry, near=key)}


@router.post("/undo")
def undo(reviewer: Reviewing) -> Json:
    undone = reviewer.undo()
    statuses = deciding.statuses(reviewer.glossary(), undone.keys)
    return {"summary": undone.summary, "kind": undone.kind, "statuses": statuses}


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
    preview: bool = False,
    overwrite: bool = False,
) -> Json:
    glossary = reviewer.glossary()
    file = importing.read_glossary(filename, data, glossary.language, glossary.target)
    reports = reviewer.take_in(file.entries, filename, status, overwrite=overwrite, preview=preview)
    size = counted(len(reports), "entry", "entries")
    summary = f"{filename} has {size}" if preview else f"Imported {size} from {filename}"
    summary += f": {intake.describe_results(reports)}"
    if file.skipped and not preview:
        summary += f". Not read: {'; '.join(file.skipped)}"
    by_result = ([r for r in reports if r.result == result] for result in get_args(intake.Result))
    return {
        "summary": summary,
        "entries": len(reports),
        "counts": intake.count_results(reports),
        "rows": [asdict(report) for rows in by_result for report in rows[:REPORTED_ROWS]],
        "skipped": file.skipped,
    }
