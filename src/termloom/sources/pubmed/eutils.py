"""Requests to the E-utilities, within NCBI's rules (ncbi.nlm.nih.gov/books/NBK25497)."""

import os
import re
import time
from xml.etree.ElementTree import Element, ParseError, fromstring

import httpx
from tenacity import Retrying

from termloom.errors import TermloomError, UnavailableError
from termloom.sources.http import (
    RetryableError,
    Throttle,
    retry_after,
    retry_policy,
    service_client,
)
from termloom.sources.locations import redacted

KEY_VARIABLE = "NCBI_API_KEY"
REQUESTS_A_SECOND = 3
REQUESTS_A_SECOND_WITH_KEY = 10
# Requests that leave evenly spaced may still arrive closer together.
SPACING = 1.1
RETRY_SECONDS: tuple[float, ...] = (0.5, 1, 2, 4, 8, 16, 32)
LONGEST_WAIT_SECONDS = 120
TIMEOUT_SECONDS = 120


class Client:
    def __init__(self, url: str, email: str | None) -> None:
        self._url = url.rstrip("/")
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        identity = {"db": "pubmed", "tool": "termloom", "email": email, "api_key": self._key}
        self._identity = {name: value for name, value in identity.items() if value}
        self._gap = SPACING / (REQUESTS_A_SECOND_WITH_KEY if self._key else REQUESTS_A_SECOND)
        self._throttle, self._http = Throttle(), service_client(TIMEOUT_SECONDS)

    def ask(self, utility: str, root: str, **parameters: str | int) -> Element:
        """A whole reply whose root element is `root`, after as many tries as that takes."""
        retrying = Retrying(**retry_policy(RETRY_SECONDS))
        try:
            return retrying(lambda: self._reply(self._post(utility, parameters), root))
        except RetryableError as cause:
            raise UnavailableError(
                f"PubMed at {redacted(self._url)} failed {len(RETRY_SECONDS) + 1} times ({cause}); "
                "check the query and the network, then refresh again: what was fetched is kept"
            ) from None

    def _post(self, utility: str, parameters: dict[str, str | int]) -> bytes:
        time.sleep(self._throttle.seconds_left())
        self._throttle.pause(self._gap)
        # A POST takes long queries and id lists, and keeps the key out of any log of URLs.
        form = {**self._identity, "retmode": "xml", **parameters}
        try:
            reply = self._http.post(f"{self._url}/{utility}.fcgi", data=form)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RetryableError(self._quoted(str(error) or type(error).__name__)) from None
        if reply.is_success:
            return reply.content
        if reply.is_redirect or reply.status_code in (401, 403, 404, 410):
            raise TermloomError(
                f"PubMed at {redacted(self._url)} answered HTTP {reply.status_code}; "
                f"check the address and {KEY_VARIABLE}"
            )
        # Any other 400 is retried, as NCBI answers so to sound requests when it is overloaded.
        if reply.status_code == 400 and "API key invalid" in reply.text:
            raise TermloomError(f"PubMed does not accept the key; correct or unset {KEY_VARIABLE}")
        asked = retry_after(reply.headers.get("Retry-After"))
        self._throttle.pause(min(asked, LONGEST_WAIT_SECONDS))
        raise RetryableError(f"HTTP {reply.status_code}")

    def _reply(self, body: bytes, root: str) -> Element:
        """Errors arrive with status 200 too: as JSON, as an ERROR element, or as a cut reply."""
        try:
            reply = fromstring(body)
        except ParseError:
            said = re.search(r'"error"\s*:\s*"([^"]*)', body[:1_000].decode(errors="replace"))
            cause = self._quoted(said[1]) if said else "the reply was cut short"
            raise RetryableError(cause) from None
        if error := reply.findtext("ERROR"):
            raise RetryableError(self._quoted(error))
        if reply.tag != root:
            raise RetryableError(f"the reply is <{reply.tag}>, not <{root}>")
        return reply

    def _quoted(self, message: str) -> str:
        return " ".join((message.replace(self._key, "***") if self._key else message).split())[:200]
