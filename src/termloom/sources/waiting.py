"""What pages and search services ask of a polite client."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version

AGENT = "termloom"
USER_AGENT = f"{AGENT}/{version('termloom')} (corpus builder)"
# A server that asks for a longer wait is left alone instead.
LONGEST_WAIT_SECONDS = 60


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
