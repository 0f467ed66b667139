"""Errors that a user can mend. Each message is one line: the cause, then the remedy."""

import re


class TermloomError(Exception):
    """A failure whose message is all that the user needs. Retrying will not mend it."""


class UsageError(TermloomError, ValueError):
    """A wrong option or setting."""


class UnavailableError(TermloomError):
    """A service did not answer. A retry may succeed."""


def without_url_secrets(message: str) -> str:
    """A message for others to read: its URLs lose their user, password and parameters."""
    without_user = re.sub(r"(?<=://)[^/\s]*@", "", message)
    return re.sub(r"(://[^\s?;]*)[?;][^\s=]*=\S*", r"\1", without_user)
