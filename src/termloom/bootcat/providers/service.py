"""Requests to a search service that answers in JSON."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import httpx
from tenacity import Retrying

from termloom.errors import TermloomError, UnavailableError
from termloom.sources import http

RETRY_SECONDS: tuple[float, ...] = (1, 2, 4, 8)
TIMEOUT_SECONDS = 60
MOST_BYTES = 10_000_000
RESUME = "run it again later: what was fetched is kept"


@dataclass(frozen=True)
class Answer:
    status: int
    headers: httpx.Headers
    content: dict[str, Any]  # empty if the body is no JSON object


@dataclass
class Service:
    name: str
    url: str
    gap: float  # seconds between requests
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    remedy_for_429: str | None = None  # if waiting does not help with this service

    def __post_init__(self) -> None:
        self._throttle, hooks = http.Throttle(), {"response": [self._drop_key]}
        self._http = http.service_client(TIMEOUT_SECONDS, follow_redirects=True, event_hooks=hooks)

    def asked_wait(self, answer: Answer) -> float:
        """The seconds that the service asks us to wait after this answer."""
        return http.retry_after(answer.headers.get("Retry-After"))

    def ask(self, **parameters: str | int) -> Answer:
        """The first answer that a retry would not change."""
        try:
            return Retrying(**http.retry_policy(RETRY_SECONDS))(self._get, parameters)
        except http.RetryableError as cause:
            where = f"{self.name} at {self.url}"
            if str(cause) == "HTTP 429" and self.remedy_for_429:
                raise TermloomError(f"{where} answered 429, {self.remedy_for_429}") from None
            raise UnavailableError(f"{where} does not answer ({cause}); {RESUME}") from None

    def _get(self, parameters: dict[str, str | int]) -> Answer:
        wait = self._throttle.seconds_left()
        if wait > max(http.LONGEST_WAIT_SECONDS, self.gap):
            raise UnavailableError(
                f"{self.name} takes no more searches for {wait / 60:,.0f} minutes; {RESUME}"
            )
        time.sleep(wait)
        headers, content = {"Accept": "application/json", **self.headers}, None
        try:
            with self._http.stream("GET", self.url, params=parameters, headers=headers) as reply:
                body = next(reply.iter_bytes(MOST_BYTES), b"")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise http.RetryableError(str(error) or type(error).__name__) from None
        with suppress(ValueError):
            content = json.loads(body)
        answer = Answer(reply.status_code, reply.headers, content if type(content) is dict else {})
        self._throttle.pause(max(self.gap, self.asked_wait(answer)))
        if answer.status == 429 or answer.status >= 500:
            raise http.RetryableError(f"HTTP {answer.status}")
        return answer

    def _drop_key(self, reply: httpx.Response) -> None:
        """A redirect copies the request's headers, and must not take a key elsewhere."""
        for name in self.headers:
            reply.request.headers.pop(name, None)
