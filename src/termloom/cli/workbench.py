"""One sitting of `termloom review`: refresh a corpus, serve the pages, and stop all at the end."""

import signal
import webbrowser
from contextlib import ExitStack, suppress
from threading import Thread
from time import monotonic, sleep
from types import FrameType
from typing import Any, Self

from filelock import Timeout
from typer import Exit

from termloom import progress
from termloom.cli.progress_bar import progress_bar
from termloom.cli.running import count, say
from termloom.errors import TermloomError
from termloom.services.endpoints import Endpoints
from termloom.services.local_refreshes import Job, LocalRefresh, LocalRefreshes
from termloom.services.platform import is_running
from termloom.store import local_runs, runs
from termloom.store.mongo import open_corpus

# If a refresh takes longer than this, the pages open on the earlier terms while it goes on.
PATIENCE_SECONDS = 15
WATCH_SECONDS = 1
STOP_SIGNALS = [getattr(signal, n) for n in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, n)]


class Workbench:
    def __init__(self, endpoints: Endpoints) -> None:
        self._endpoints, self._home = endpoints, endpoints.platform.home
        self._refreshes = LocalRefreshes()
        self._mongodb = ExitStack()
        self._has_mongodb = False
        self._corpus: str | None = None

    def __enter__(self) -> Self:
        for number in STOP_SIGNALS:
            if number == signal.SIGINT or signal.getsignal(number) != signal.SIG_IGN:  # as by nohup
                signal.signal(number, _interrupt)
        return self

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        _ignore_stop_signals()
        with self._mongodb:
            self._refreshes.stop()
        if kind is KeyboardInterrupt:
            raise Exit(130)

    def open_corpus(
        self,
        paths: list[str],
        name: str | None,
        settings: dict[str, Any],
        *,
        replace: bool,
        full: bool,
    ) -> None:
        self._refreshes.prepare()
        from termloom.pipeline.removal import has_stored_data
        from termloom.services.review_corpus import choose_corpus

        def has_data(name: str) -> bool:
            uri = self._mongo_uri()
            return has_stored_data(name, lambda: uri, self._endpoints.lake)

        # Two commands that are given the same new folder at once must agree on one corpus.
        with self._home.lock("corpora.lock"):
            chosen = choose_corpus(
                self._home, paths, name, settings, replace=replace, has_data=has_data
            )
        self._corpus = chosen.name
        if chosen.instead_of:
            say(
                f"The name {chosen.instead_of} is taken, so this new corpus is {chosen.name}. "
                f"If the files have only moved, add --name {chosen.instead_of} --replace."
            )
        job = Job(chosen.name, full, self._endpoints.lake(), self._mongo_uri())
        self._await(self._refreshes.start(job), chosen.name, chosen.new)
        if chosen.saved and is_running(self._endpoints.platform.airflow):
            self._endpoints.platform.airflow.reread_corpora()

    def serve(self, *, browser: bool) -> None:
        from termloom.services.local_host import LocalHost
        from termloom.services.local_server import ROOT, local_app, served
        from termloom.web.gate import Gate

        self._mongo_uri()
        endpoints, gate = self._endpoints, Gate()
        host = LocalHost(
            self._home, endpoints.mongodb, endpoints.lake(), self._corpus, self._refreshes
        )
        with served(local_app(host, gate)) as address, suppress(KeyboardInterrupt):
            print(f"{address}{ROOT}/?token={gate.token}", flush=True)
            say("Review the terms at that address. Each decision is saved at once; Ctrl-C stops.")
            if browser:
                launch = f"{address}{ROOT}/?token={gate.single_use_token()}"
                Thread(target=webbrowser.open, args=(launch,), daemon=True).start()
            while True:
                sleep(WATCH_SECONDS)
                endpoints.restart_mongodb_if_dead()

    def _mongo_uri(self) -> str:
        if not self._has_mongodb:
            with progress.listening(lambda step, done, total: say(f"{step}...")):
                self._mongodb.enter_context(self._endpoints.mongodb_in_use())
            self._has_mongodb = True
        return self._endpoints.mongodb()

    def _await(self, refresh: LocalRefresh, name: str, new: bool) -> None:
        import termloom.services.local_server  # noqa: F401  (the pages load while the refresh runs)
        from termloom.cli.reports import say_left_out

        uri, deadline = self._mongo_uri(), monotonic() + PATIENCE_SECONDS
        had_terms = runs.published_run(uri, name) is not None
        with progress_bar():
            refresh.follow(give_up=lambda: had_terms and monotonic() > deadline)
        if refresh.active:
            say(f"The refresh of {name} goes on. Until it ends, the pages show the earlier terms.")
            return
        ended = refresh.record() or {"status": "failed", "reason": local_runs.STOPPED}
        with open_corpus(uri, name) as database:
            published = runs.published_record(database)
        if published is None:
            if new:
                self._forget(name)
            raise TermloomError(ended["reason"])
        if ended["status"] == "failed":
            say(f"The refresh of {name} failed, so its earlier terms are shown: {ended['reason']}")
            return
        say_left_out(uri, name, published["_id"])
        terms = max(metric["rows"] for metric in published["metrics"].values())
        facts = f"{count(terms, 'term')} from {count(published['documents'], 'document')}"
        say(f"{name}: {facts}{'; nothing has changed' if ended['status'] == 'unchanged' else ''}")

    def _forget(self, name: str) -> None:
        """Leave no trace of a new corpus that gave no terms, so that other options can be tried."""
        from termloom.pipeline.removal import delete_corpus

        with suppress(Timeout), self._home.refresh_lock(name).acquire(timeout=0):
            delete_corpus(self._home, name, self._mongo_uri(), self._endpoints.lake())


def _interrupt(number: int, frame: FrameType | None) -> None:
    _ignore_stop_signals()
    raise KeyboardInterrupt


def _ignore_stop_signals() -> None:
    """A second Ctrl-C must not cut the clearing up short."""
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
