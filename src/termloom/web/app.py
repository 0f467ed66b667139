"""The web app that is mounted at /termloom."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from airflow.api_fastapi.core_api.security import get_user
from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse

from termloom.errors import TermloomError, UsageError
from termloom.store.review_log import StaleError
from termloom.store.terms import NoTermsError
from termloom.web import (
    api,
    bootcat,
    corpora,
    dag_run,
    glossary_api,
    lists,
    quality,
    review_api,
    scalability,
    terms,
    workbench,
)
from termloom.web.access import NoCorpus
from termloom.web.render import render, root

STATIC = {file.name: file for file in Path(__file__).with_name("static").iterdir()}
STATUSES = {NoTermsError: 404, StaleError: 409, UsageError: 422}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'self'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}

# Airflow guards no plugin's routes, and FastAPI's own documentation routes would skip this guard.
app = FastAPI(dependencies=[Depends(get_user)], openapi_url=None)
for module in (
    terms,
    corpora,
    workbench,
    glossary_api,
    review_api,
    dag_run,
    quality,
    scalability,
    lists,
    bootcat,
    api,
):
    app.include_router(module.router)


@app.get("/static/{name}")
def static_file(name: str) -> FileResponse:
    if name not in STATIC:
        raise HTTPException(404, "there is no such file")
    return FileResponse(STATIC[name])


@app.middleware("http")
async def add_headers(
    request: Request, handle: Callable[[Request], Awaitable[Response]]
) -> Response:
    response = await handle(request)
    response.headers.update(HEADERS)
    return response


@app.exception_handler(HTTPException)
def refused(request: Request, error: HTTPException) -> Response:
    return _problem(request, error.status_code, error.detail)


@app.exception_handler(RequestValidationError)
def malformed(request: Request, error: RequestValidationError) -> Response:
    fault = error.errors()[0]
    return _problem(request, 422, f"{fault['loc'][-1]}: {fault['msg']}")


@app.exception_handler(TermloomError)
def failed(request: Request, error: TermloomError) -> Response:
    return _problem(request, STATUSES.get(type(error), 503), str(error))


@app.exception_handler(NoCorpus)
def no_corpus(request: Request, error: NoCorpus) -> Response:
    return render(request, "no_corpus.html")


@app.exception_handler(workbench.UnpublishedError)
def unpublished(request: Request, error: workbench.UnpublishedError) -> Response:
    return error.args[0]


def _problem(request: Request, status: int, detail: str) -> Response:
    if request.url.path.startswith(f"{root(request)}/api/"):
        return JSONResponse({"detail": detail}, status)
    template = "login.html" if status in (401, 403) else "problem.html"
    return render(request, template, status, detail=detail)
