"""What every client of the web shares: its name, its pauses between requests, and its retries."""

import ssl
from collections.abc import Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from time import monotonic
from typing import Any

import httpx
import tenacity

AGENT = "termloom"
USER_AGENT = f"{AGENT}/{version('termloom')} (corpus builder)"
# A server that asks for a longer wait is left alone instead.
LONGEST_WAIT_SECONDS = 60


class RetryableError(Exception):
    """A failure that another try may not have."""


class Throttle:
    """The time before which a server gets no further request."""

    _until = 0.0

    def pause(self, seconds: float) -> None:
        self._until = max(self._until, monotonic() + seconds)

    def seconds_left(self) -> float:
        return max(0, self._until - monotonic())


def retry_policy(pauses: Sequence[float]) -> dict[str, Any]:
    """Arguments for tenacity: after a RetryableError, one more try for each of the pauses."""
    return {
        "retry": tenacity.retry_if_exception_type(RetryableError),
        "stop": tenacity.stop_after_attempt(len(pauses) + 1),
        "wait": tenacity.wait_chain(*map(tenacity.wait_fixed, pauses)),
        "reraise": True,
    }


def service_client(timeout: float, **settings: Any) -> httpx.Client:
    """It trusts the system's certificates, and keeps no connection, so it needs no closing."""
    headers = {"User-Agent": USER_AGENT, "Connection": "close"}
    return httpx.Client(
        headers=headers, verify=ssl.create_default_context(), timeout=timeout, **settings
    )


def retry_after(header: str | None) -> float:
    """The seconds that a Retry-After header names, as a number or as a date; else 0."""
    text = (header or "").strip()
    if text.isdecimal():
        return float(text)
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return 0
    return max(0, (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds())
