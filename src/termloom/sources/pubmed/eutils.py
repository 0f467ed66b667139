"""Requests to the E-utilities, within NCBI's rules (ncbi.nlm.nih.gov/books/NBK25497)."""

import os
import re
import time
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen
from xml.etree.ElementTree import Element, ParseError, fromstring

from termloom.errors import TermloomError, UnavailableError
from termloom.sources.locations import redacted
from termloom.sources.waiting import retry_after

KEY_VARIABLE = "NCBI_API_KEY"
REQUESTS_A_SECOND = 3
REQUESTS_A_SECOND_WITH_KEY = 10
# Requests that leave evenly spaced may still arrive closer together.
SPACING = 1.1
RETRY_SECONDS: tuple[float, ...] = (0.5, 1, 2, 4, 8, 16, 32)
LONGEST_WAIT_SECONDS = 120
TIMEOUT_SECONDS = 120


class _RetryError(Exception):
    def __init__(self, cause: str, seconds: float = 0) -> None:
        self.cause, self.seconds = cause, seconds


class Client:
    def __init__(self, url: str, email: str | None) -> None:
        self._url = url.rstrip("/")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        identity = {"db": "pubmed", "tool": "termloom", "email": email, "api_key": self._key}
        self._identity = {name: value for name, value in identity.items() if value}
        self._gap = SPACING / (REQUESTS_A_SECOND_WITH_KEY if self._key else REQUESTS_A_SECOND)
        self._next = 0.0

    def ask(self, utility: str, root: str, **parameters: str | int) -> Element:
        """A whole reply whose root element is `root`, after as many tries as that takes."""
        for wait in (*RETRY_SECONDS, 0):
            time.sleep(max(0, self._next - time.monotonic()))
            self._next = time.monotonic() + self._gap
            try:
                return self._reply(self._post(utility, parameters), root)
            except _RetryError as retry:
                cause = retry.cause
                pause = max(wait, min(retry.seconds, LONGEST_WAIT_SECONDS), self._gap)
                self._next = time.monotonic() + pause
        raise UnavailableError(
            f"PubMed at {redacted(self._url)} failed {len(RETRY_SECONDS) + 1} times ({cause}); "
            "check the query and the network, then refresh again: what was fetched is kept"
        )

    def _post(self, utility: str, parameters: dict[str, str | int]) -> bytes:
        # A POST takes long queries and id lists, and keeps the key out of any log of URLs.
        form = urlencode({**self._identity, "retmode": "xml", **parameters}).encode()
        try:
            with urlopen(f"{self._url}/{utility}.fcgi", form, TIMEOUT_SECONDS) as reply:
                return reply.read()
        except HTTPError as error:
            with error:
                # NCBI also answers 400 to sound requests when it is overloaded.
                if error.code in (401, 403, 404, 410):
                    raise TermloomError(
                        f"PubMed at {redacted(self._url)} answered HTTP {error.code}; "
                        f"check the address and {KEY_VARIABLE}"
                    ) from None
                if error.code == 400 and b"API key invalid" in error.read(1_000):
                    raise TermloomError(
                        f"PubMed does not accept the key; correct or unset {KEY_VARIABLE}"
                    ) from None
                seconds = retry_after(error.headers.get("Retry-After"))
                raise _RetryError(f"HTTP {error.code}", seconds) from None
        except (OSError, HTTPException) as error:
            raise _RetryError(str(getattr(error, "reason", type(error).__name__))) from None

    def _reply(self, body: bytes, root: str) -> Element:
        """Errors arrive with status 200 too: as JSON, as an ERROR element, or as a cut reply."""
        try:
            reply = fromstring(body)
        except ParseError:
            said = re.search(r'"error"\s*:\s*"([^"]*)', body[:1_000].decode(errors="replace"))
            raise _RetryError(
                self._quoted(said[1]) if said else "the reply was cut short"
            ) from None
        if error := reply.findtext("ERROR"):
            raise _RetryError(self._quoted(error))
        if reply.tag != root:
            raise _RetryError(f"the reply is <{reply.tag}>, not <{root}>")
        return reply

    def _quoted(self, message: str) -> str:
        return " ".join((message.replace(self._key, "***") if self._key else message).split())[:200]
