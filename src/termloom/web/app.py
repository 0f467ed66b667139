"""The web app, which its host mounts at /termloom."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse

from termloom.errors import TermloomError, UsageError
from termloom.glossary.changes import StaleError
from termloom.store.terms import NoTermsError
from termloom.web import (
    api,
    bootcat,
    changes,
    concordance,
    corpora,
    dag_run,
    definitions,
    findings,
    glossary_api,
    lists,
    quality,
    review_api,
    scalability,
    terms,
    workbench,
)
from termloom.web.access import NoCorpus
from termloom.web.corpus_page import UnpublishedError
from termloom.web.host import Host
from termloom.web.render import render, root

STATIC = {file.name: file for file in Path(__file__).with_name("static").iterdir()}
STATUSES = {NoTermsError: 404, StaleError: 409, UsageError: 422}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'self'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}
ROUTES = (
    terms,
    corpora,
    workbench,
    concordance,
    findings,
    changes,
    glossary_api,
    review_api,
    definitions,
    dag_run,
    quality,
    scalability,
    lists,
    bootcat,
    api,
)


def create_app(host: Host) -> FastAPI:
    """The pages and the API. Every route needs a user whom the host knows."""

    async def guard(request: Request, user: Annotated[Any, Depends(host.user)]) -> None:
        request.state.termloom_user = user

    # FastAPI's own documentation routes would skip the guard, so they are turned off.
    app = FastAPI(dependencies=[Depends(guard)], openapi_url=None)
    app.state.host = host
    for module in ROUTES:
        app.include_router(module.router)
    app.get("/static/{name}")(static_file)
    app.middleware("http")(add_headers)
    app.exception_handler(HTTPException)(refused)
    app.exception_handler(RequestValidationError)(malformed)
    app.exception_handler(TermloomError)(failed)
    app.exception_handler(NoCorpus)(no_corpus)
    app.exception_handler(UnpublishedError)(unpublished)
    return app


def static_file(name: str) -> FileResponse:
    if name not in STATIC:
        raise HTTPException(404, "there is no such file")
    return FileResponse(STATIC[name])


async def add_headers(
    request: Request, handle: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await handle(request)
    response.headers.update(HEADERS)
    return response


def refused(request: Request, error: HTTPException) -> Response:
    return _problem(request, error.status_code, error.detail)


def malformed(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    return _problem(request, 422, f"{fault['loc'][-1]}: {fault['msg']}")


def failed(request: Request, error: TermloomError) -> Response:
    return _problem(request, STATUSES.get(type(error), 503), str(error))


def no_corpus(request: Request, error: NoCorpus) -> Response:
    return render(request, "no_corpus.html")


def unpublished(request: Request, error: UnpublishedError) -> Response:
    return error.args[0]


def _problem(request: Request, status: int, detail: str) -> Response:
    if request.url.path.startswith(f"{root(request)}/api/"):
        return JSONResponse({"detail": detail}, status)
    template = "login.html" if status in (401, 403) else "problem.html"
    return render(request, template, status, detail=detail)
