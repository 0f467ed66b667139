"""Fetching pages: many hosts at once, one request at a time to each."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from queue import SimpleQueue
from threading import Thread
from time import monotonic

import aiohttp
from protego import Protego
from yarl import URL

from termloom.bootcat.addresses import PRIVATE, guarded_socket
from termloom.bootcat.robots import parse_rules
from termloom.bootcat.settings import Growth
from termloom.sources.waiting import AGENT, LONGEST_WAIT_SECONDS, USER_AGENT, retry_after

CONNECTIONS = 16
MOST_REDIRECTS = 5
RETRY_SECONDS: tuple[float, ...] = (1, 2)
# The least that RFC 9309 lets a crawler read.
ROBOTS_BYTES = 500 * 1024
# Each type of content that is read, with its reader's extension.
TYPES = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "text/plain": "txt",
    "application/pdf": "pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (429, 502, 503, 504)


class NotFetchedError(Exception):
    """Why a page was not fetched."""


@dataclass(frozen=True)
class Reply:
    url: URL
    status: int
    location: str | None = None
    extension: str = ""
    charset: str | None = None
    body: bytes = b""


@dataclass
class _Host:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0


Outcome = tuple[str, Reply | NotFetchedError]


class Fetcher:
    def __init__(self, growth: Growth) -> None:
        self._growth = growth
        # A host's wish to be left alone outlasts a round.
        self._not_before: dict[str | None, float] = defaultdict(float)

    def fetch(self, urls: Sequence[str]) -> Iterator[Outcome]:
        """Each URL with its outcome, as they come. Reading one never holds up the others."""
        outcomes: SimpleQueue[Outcome | None] = SimpleQueue()
        loop = asyncio.new_event_loop()
        task = loop.create_task(self._fetch_all(urls, outcomes.put))
        task.add_done_callback(lambda _: outcomes.put(None))
        thread = Thread(target=loop.run_until_complete, args=[asyncio.wait([task])], daemon=True)
        thread.start()
        try:
            yield from iter(outcomes.get, None)
            task.result()
        finally:
            loop.call_soon_threadsafe(task.cancel)
            thread.join()
            loop.close()

    async def _fetch_all(self, urls: Sequence[str], report: Callable[[Outcome], None]) -> None:
        async def fetch_one(url: str) -> None:
            try:
                report((url, await self._page(url)))
            except NotFetchedError as error:
                report((url, error))

        self._hosts: dict[str | None, _Host] = defaultdict(_Host)
        self._robots: dict[URL, asyncio.Task[Protego]] = {}
        self._slots = asyncio.Semaphore(CONNECTIONS)
        guard = partial(guarded_socket, self._growth.allow_networks)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(socket_factory=guard),
            headers={"User-Agent": USER_AGENT, "Accept-Language": self._growth.language},
            timeout=aiohttp.ClientTimeout(total=self._growth.timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
        )
        async with self._session, asyncio.TaskGroup() as group:
            for url in urls:
                group.create_task(fetch_one(url))

    async def _page(self, url: str) -> Reply:
        reply = await self._follow(url, page=True)
        if reply.status != 200:
            raise NotFetchedError(f"HTTP {reply.status}")
        return reply

    async def _follow(self, location: str, *, page: bool) -> Reply:
        url = URL()
        for _ in range(MOST_REDIRECTS + 1):
            try:
                url = url.join(URL(location)).with_fragment(None).with_user(None)
                if url.scheme not in ("http", "https") or not url.host:
                    raise ValueError
            except ValueError:
                raise NotFetchedError("not a web address") from None
            if page and not (await self._rules(url.origin())).can_fetch(str(url), AGENT):
                raise NotFetchedError("forbidden by robots.txt")
            reply = await self._in_turn(url, page)
            if reply.status not in _REDIRECTS or not reply.location:
                return reply
            location = reply.location
        raise NotFetchedError("too many redirects")

    def _rules(self, origin: URL) -> asyncio.Task[Protego]:
        if origin not in self._robots:
            self._robots[origin] = asyncio.create_task(self._read_rules(origin))
        return self._robots[origin]

    async def _read_rules(self, origin: URL) -> Protego:
        """As RFC 9309 has it, a missing file allows all, and one that fails allows nothing."""
        reply = await self._follow(str(origin / "robots.txt"), page=False)
        if reply.status >= 500 or reply.status in _BUSY:
            raise NotFetchedError(f"HTTP {reply.status} for robots.txt")
        rules = parse_rules(reply.body)
        if delay := rules.crawl_delay(AGENT):
            self._hosts[origin.host].crawl_delay = delay
            self._rest(origin, delay)
        return rules

    async def _in_turn(self, url: URL, page: bool) -> Reply:
        host = self._hosts[url.host]
        async with host.turn:
            for backoff in (*RETRY_SECONDS, 0):
                wait = self._not_before[url.host] - monotonic()
                if wait > max(LONGEST_WAIT_SECONDS, self._growth.delay):
                    raise NotFetchedError("the host asks for a long wait")
                await asyncio.sleep(wait)
                try:
                    async with self._slots:
                        reply = await self._request(url, page)
                finally:
                    self._rest(url, max(self._growth.delay, host.crawl_delay))
                if reply.status not in _BUSY:
                    break
                self._rest(url, backoff)
        return reply

    def _rest(self, url: URL, seconds: float) -> None:
        self._not_before[url.host] = max(self._not_before[url.host], monotonic() + seconds)

    async def _request(self, url: URL, page: bool) -> Reply:
        try:
            async with self._session.get(url, allow_redirects=False) as response:
                self._rest(url, retry_after(response.headers.get("Retry-After")))
                if response.status != 200:
                    return Reply(url, response.status, response.headers.get("Location"))
                if not page:
                    return Reply(url, 200, body=await _read(response, ROBOTS_BYTES))
                return await self._content(url, response)
        except TimeoutError:
            raise NotFetchedError("too slow") from None
        except aiohttp.ClientSSLError:
            raise NotFetchedError("no secure connection") from None
        except aiohttp.ClientConnectorError as error:
            refused = PRIVATE in str(error.os_error)
            raise NotFetchedError(PRIVATE if refused else "no connection") from None
        except (aiohttp.ClientError, OSError, ValueError):
            raise NotFetchedError("a broken reply") from None

    async def _content(self, url: URL, response: aiohttp.ClientResponse) -> Reply:
        kind = response.content_type if "Content-Type" in response.headers else "text/html"
        if kind not in TYPES:
            raise NotFetchedError("not a text")
        limit = int(self._growth.max_megabytes * 1e6)
        announced = response.content_length or 0
        if announced > limit or len(body := await _read(response, limit + 1)) > limit:
            raise NotFetchedError("too large")
        return Reply(url, 200, None, TYPES[kind], response.charset, body)


async def _read(response: aiohttp.ClientResponse, most: int) -> bytes:
    """The start of the body. `most` counts unpacked bytes."""
    try:
        return await response.content.readexactly(most)
    except asyncio.IncompleteReadError as whole:
        return whole.partial
