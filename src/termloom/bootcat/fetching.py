"""Fetching pages: many hosts at once, one request at a time to each."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from queue import SimpleQueue
from socket import gaierror
from threading import Thread

import httpx
from httpx import URL
from protego import Protego
from tenacity import AsyncRetrying, retry_if_result

from termloom.bootcat.addresses import PRIVATE, GuardedTransport, PrivateAddressError
from termloom.bootcat.robots import parse_rules
from termloom.bootcat.settings import Growth
from termloom.sources import http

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
_HEADERS = {"User-Agent": http.USER_AGENT, "Accept": "*/*", "Accept-Encoding": "gzip, deflate"}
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
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    crawl_delay: float = 0


Outcome = tuple[str, Reply | NotFetchedError]


class Fetcher:
    def __init__(self, growth: Growth) -> None:
        self._growth = growth
        # A wait that a host has asked for carries over into the next round.
        self._throttles: dict[str, http.Throttle] = defaultdict(http.Throttle)

    def fetch(self, urls: Sequence[str]) -> Iterator[Outcome]:
        """Each URL with its outcome, as they come. Reading one never holds up the others."""
        outcomes: SimpleQueue[Outcome | None] = SimpleQueue()
        loop = asyncio.new_event_loop()
        task = loop.create_task(self._fetch_all(urls, outcomes.put))
        task.add_done_callback(lambda _: outcomes.put(None))

        def run() -> None:
            loop.run_until_complete(asyncio.wait([task]))
            loop.run_until_complete(loop.shutdown_asyncgens())  # of bodies that were cut short

        thread = Thread(target=run, daemon=True)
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

        self._hosts: dict[str, _Host] = defaultdict(_Host)
        self._robots: dict[URL, asyncio.Task[Protego]] = {}
        self._slots = asyncio.Semaphore(CONNECTIONS)
        # With no client around it, the transport keeps no cookies and uses no proxy.
        self._transport = GuardedTransport(self._growth.allow_networks)
        async with self._transport, asyncio.TaskGroup() as group:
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
                url = url.join(location).copy_with(fragment=None, userinfo=b"")
                if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
                    raise ValueError
            except (ValueError, httpx.InvalidURL):
                raise NotFetchedError("not a web address") from None
            if page and not (await self._rules(url)).can_fetch(str(url), http.AGENT):
                raise NotFetchedError("forbidden by robots.txt")
            reply = await self._with_retries(url, page)
            if reply.status not in _REDIRECTS or not reply.location:
                return reply
            location = reply.location
        raise NotFetchedError("too many redirects")

    def _rules(self, page: URL) -> asyncio.Task[Protego]:
        url = page.join("/robots.txt")
        if url not in self._robots:
            self._robots[url] = asyncio.create_task(self._read_rules(url))
        return self._robots[url]

    async def _read_rules(self, url: URL) -> Protego:
        """By RFC 9309, a missing file allows everything, and one that fails allows nothing."""
        reply = await self._follow(str(url), page=False)
        if reply.status >= 500 or reply.status in _BUSY:
            raise NotFetchedError(f"HTTP {reply.status} for robots.txt")
        rules = parse_rules(reply.body)
        if delay := rules.crawl_delay(http.AGENT):
            self._hosts[url.host].crawl_delay = delay
            self._throttles[url.host].pause(delay)
        return rules

    async def _with_retries(self, url: URL, page: bool) -> Reply:
        """The first reply that does not say that the host is busy, or else the last."""
        policy = http.retry_policy(RETRY_SECONDS)
        policy["retry"] = retry_if_result(lambda reply: reply.status in _BUSY)
        retrying = AsyncRetrying(
            **policy, retry_error_callback=lambda last: last.outcome and last.outcome.result()
        )
        async with self._hosts[url.host].lock:
            return await retrying(self._request, url, page)

    async def _request(self, url: URL, page: bool) -> Reply:
        growth, throttle = self._growth, self._throttles[url.host]
        if throttle.seconds_left() > max(http.LONGEST_WAIT_SECONDS, growth.delay):
            raise NotFetchedError("the host asks for a long wait")
        await asyncio.sleep(throttle.seconds_left())
        request = httpx.Request("GET", url, headers=_HEADERS | {"Accept-Language": growth.language})
        try:
            async with (
                self._slots,
                asyncio.timeout(growth.timeout),
                aclosing(await self._transport.handle_async_request(request)) as response,
            ):
                throttle.pause(http.retry_after(response.headers.get("Retry-After")))
                return await self._reply(url, response, page)
        except TimeoutError:
            raise NotFetchedError("too slow") from None
        except PrivateAddressError:
            raise NotFetchedError(PRIVATE) from None
        except (httpx.ConnectError, gaierror) as error:
            cause = "no secure connection" if "SSL" in str(error) else "no connection"
            raise NotFetchedError(cause) from None
        except (httpx.HTTPError, OSError, ValueError):
            raise NotFetchedError("a broken reply") from None
        finally:
            throttle.pause(max(growth.delay, self._hosts[url.host].crawl_delay))

    async def _reply(self, url: URL, response: httpx.Response, page: bool) -> Reply:
        if response.status_code != 200:
            return Reply(url, response.status_code, response.headers.get("Location"))
        if not page:
            return Reply(url, 200, body=await _read(response, ROBOTS_BYTES))
        kind = response.headers.get("Content-Type", "text/html").partition(";")[0].strip().lower()
        if kind not in TYPES:
            raise NotFetchedError("not a text")
        limit = int(self._growth.max_megabytes * 1e6)
        announced = int(response.headers.get("Content-Length", 0))
        if announced > limit or len(body := await _read(response, limit + 1)) > limit:
            raise NotFetchedError("too large")
        return Reply(url, 200, None, TYPES[kind], response.charset_encoding, body)


async def _read(response: httpx.Response, most: int) -> bytes:
    """The start of the body. `most` counts unpacked bytes."""
    # httpx unpacks all that one read brings, which only a single gzip or deflate keeps small.
    packing = response.headers.get("Content-Encoding", "").lower()
    if packing in ("br", "zstd") or "," in packing:
        raise ValueError(packing)
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk[: most - len(body)]
        if len(body) == most:
            break
    return bytes(body)
