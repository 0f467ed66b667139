"""Requests to a search service that answers in JSON."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from termloom.errors import TermloomError, UnavailableError
from termloom.sources.waiting import LONGEST_WAIT_SECONDS, USER_AGENT, retry_after

RETRY_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
TIMEOUT_SECONDS = 60
MOST_BYTES = 10_000_000
RESUME = "run it again later: what was fetched is kept"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Message
    content: dict[str, Any]  # empty if the body is no JSON object


@dataclass
class Service:
    name: str
    url: str
    gap: float  # seconds between requests
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    remedy_for_429: str | None = None  # if waiting does not help with this service
    _not_before: float = 0

    def asked_wait(self, answer: Answer) -> float:
        """How long the service wants to be left alone after this answer."""
        return retry_after(answer.headers.get("Retry-After"))

    def ask(self, **parameters: str | int) -> Answer:
        """The first answer that a retry would not change."""
        for backoff in (*RETRY_SECONDS, 0):
            wait = self._not_before - time.monotonic()
            if wait > max(LONGEST_WAIT_SECONDS, self.gap):
                raise UnavailableError(
                    f"{self.name} takes no more searches for {wait / 60:,.0f} minutes; {RESUME}"
                )
            time.sleep(max(0, wait))
            try:
                answer = self._get(parameters)
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", type(error).__name__))
                self._not_before = time.monotonic() + backoff
                continue
            again = answer.status == 429 or answer.status >= 500
            rest = max(self.gap, self.asked_wait(answer), backoff if again else 0)
            self._not_before = time.monotonic() + rest
            if not again:
                return answer
            cause = f"HTTP {answer.status}"
        if cause == "HTTP 429" and self.remedy_for_429:
            raise TermloomError(f"{self.name} at {self.url} answered 429, {self.remedy_for_429}")
        raise UnavailableError(f"{self.name} at {self.url} does not answer ({cause}); {RESUME}")

    def _get(self, parameters: dict[str, str | int]) -> Answer:
        usual = {"User-Agent": USER_AGENT, "Accept": "application/json"}
        request = Request(f"{self.url}?{urlencode(parameters)}", headers=usual)
        for name, value in self.headers.items():
            # A redirect must not take a key elsewhere.
            request.add_unredirected_header(name, value)
        try:
            reply = urlopen(request, timeout=TIMEOUT_SECONDS)
        except HTTPError as error:
            reply = error
        content = None
        with reply, suppress(ValueError):
            content = json.loads(reply.read(MOST_BYTES))
        return Answer(reply.status, reply.headers, content if isinstance(content, dict) else {})
