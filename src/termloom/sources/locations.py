"""Paths and URLs: which to skip, what tells them apart, and how to print them safely."""

import re
from collections import Counter
from collections.abc import Iterable
from hashlib import blake2b

_SCHEME = re.compile(r"(?:\w+::)*[A-Za-z][\w+.-]+://")
_USER = re.compile(r"(?<=://)[^/]*@")
# In other URLs than the web's, "?" is a wildcard unless a parameter follows it.
_QUERY = re.compile(r"(https?://[^?#]*)[?#].*|\?[\w-]+=.*", re.IGNORECASE | re.DOTALL)
_PASSWORD = re.compile(r"(://[^/:]*):[^/]*(?=@)|([?&](?:password|passwd|pwd)=)[^&]*", re.IGNORECASE)
# Hidden files, Office's lock files, editors' backups, and what Spark and desktops leave about.
_CLUTTER = re.compile(
    r"(?:^|/)(?:\.[^/]*|~\$[^/]*|[^/]*~|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini"
    r"|_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_\d+)(?:/|$)"
)


def is_url(source: str) -> bool:
    return "://" in source and bool(_SCHEME.match(source))


def is_clutter(path: str) -> bool:
    return bool(_CLUTTER.search(path))


def redacted(location: str) -> str:
    """A path or URL as it may be printed and stored: no password, token or undecodable byte."""
    if is_url(location):
        location = _QUERY.sub(r"\1", _USER.sub("", location))
    return location.encode(errors="backslashreplace").decode()


def without_password(location: str) -> str:
    """What identifies a file. It may still hold a token, so it is never printed or stored."""
    return _PASSWORD.sub(r"\1\2", location) if is_url(location) else location


def unique_label(location: str) -> str:
    """The redacted location, with a digest in place of whatever was taken out of it."""
    # A password is left out of the digest, which would otherwise let one test guesses at it.
    identity, label = without_password(location), redacted(location)
    if label == identity:
        return label
    digest = blake2b(identity.encode(errors="surrogatepass"), digest_size=6).hexdigest()
    return f"{label} [{digest}]"


def labels(locations: Iterable[str]) -> dict[str, str]:
    """A label for each location: the redacted one, unless another location shares that."""
    plain = {location: redacted(location) for location in locations}
    uses = Counter(plain.values())
    return {
        location: label if uses[label] == 1 else unique_label(location)
        for location, label in plain.items()
    }
