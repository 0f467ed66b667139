"""The JSON API that reads a glossary: the queue, a term, the entries and exports."""

from collections.abc import Iterator
from dataclasses import asdict
from tempfile import TemporaryFile
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from termloom.glossary import Status
from termloom.store import exports
from termloom.store.entries import read_entries
from termloom.store.queue import read_queue
from termloom.store.term_profile import read_term
from termloom.web.access import CorpusName, MongoUri
from termloom.web.parameters import (
    Key,
    Limit,
    Offset,
    SearchText,
)
from termloom.web.render import PAGE_ROWS

Json = dict[str, Any]
Format = Literal["csv", "tsv", "xlsx", "jsonl", "tbx", "martif", "skos", "omegat", "mt"]
FILES = {
    "csv": ("csv", "text/csv"),
    "tsv": ("tsv", "text/tab-separated-values"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "jsonl": ("jsonl", "application/x-ndjson"),
    "tbx": ("tbx", "application/x-tbx"),
    "martif": ("tbx", "application/x-tbx"),
    "skos": ("ttl", "text/turtle"),
    "omegat": ("txt", "text/plain"),
    "mt": ("tsv", "text/tab-separated-values"),
}
router = APIRouter(prefix="/api/corpora/{corpus}")


@router.get("/term")
def get_term(name: CorpusName, uri: MongoUri, key: Key, run: str | None = None) -> Json:
    return read_term(uri, name, key, run)


@router.get("/queue")
def get_queue(
    name: CorpusName, uri: MongoUri, offset: Offset = 0, limit: Limit = PAGE_ROWS
) -> Json:
    return asdict(read_queue(uri, name, offset, limit))


@router.get("/entries")
def list_entries(
    name: CorpusName,
    uri: MongoUri,
    status: Status | None = None,
    q: SearchText = "",
    offset: Offset = 0,
    limit: Limit = PAGE_ROWS,
) -> Json:
    return read_entries(uri, name, status, offset, limit, q)


@router.get("/export")
def export(
    name: CorpusName,
    uri: MongoUri,
    format: Format = "csv",
    accepted: bool = False,
    metric: str | None = None,
    top: Annotated[int | None, Query(ge=1, le=10**9)] = None,
    subject: Annotated[str | None, Query(max_length=200)] = None,
    target: Annotated[str | None, Query(max_length=60)] = None,
) -> Response:
    # Written in full first, so that a failure is an error and never half a glossary.
    file = TemporaryFile()  # noqa: SIM115
    asked = {"accepted": accepted, "metric": metric, "top": top, "subject": subject or None}
    exports.export(uri, name, format, file, target=target, **asked)  # type: ignore[arg-type]

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(2**20), b"")

    ending, kind = FILES[format]
    saved = {"Content-Disposition": f'attachment; filename="{name}.{ending}"'}
    return StreamingResponse(chunks(), headers=saved, media_type=kind)
