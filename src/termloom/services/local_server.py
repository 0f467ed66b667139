"""Serving the pages on loopback, with no Airflow."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import RedirectResponse

from termloom.config.home import LOOPBACK
from termloom.services.local_host import LocalHost
from termloom.web.access import CorpusName, editor
from termloom.web.app import create_app
from termloom.web.gate import Gate

ROOT = "/termloom"
USUAL_PORT = 8737
STOP_SECONDS = 3


def local_app(host: LocalHost, gate: Gate) -> FastAPI:
    pages = create_app(host)

    @pages.post("/api/corpora/{corpus}/refresh", status_code=202, dependencies=[Depends(editor)])
    def start_refresh(name: CorpusName) -> dict[str, bool]:
        host.start_refresh(name)
        return {"active": True}

    app = FastAPI(openapi_url=None)
    app.mount(ROOT, pages)
    app.get("/")(lambda: RedirectResponse(f"{ROOT}/"))
    app.middleware("http")(gate)
    # Another site's name can be made to resolve to loopback, but its requests then carry that name.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return app


@contextmanager
def served(app: FastAPI, port: int = USUAL_PORT) -> Iterator[str]:
    """Serve the app during the block, on any free port if that one is busy. Yields its address."""
    settings = uvicorn.Config(
        app, log_config=None, ws="none", lifespan="off", timeout_graceful_shutdown=STOP_SECONDS
    )
    server = uvicorn.Server(settings)
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError:
        listener = socket.create_server((LOOPBACK, 0))
    with listener:
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield address
        finally:
            server.should_exit = True
            thread.join()
