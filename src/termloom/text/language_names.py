"""A language's code, from the many ways in which files name it."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from termloom.config.languages import ALL_NAMES

# A code, then perhaps a script and a region: "eng", "en_GB", "zh-Hans-CN", "es-419".
_TAG = re.compile(r"([a-z]{2,3})(?:[-_ ][a-z]{4})?(?:[-_ ](?:[a-z]{2}|\d{3}))?")
# These are codes of languages too, but above a column they nearly always mean something else.
_USUAL_HEADINGS = frozenset({"id", "no", "nr", "to", "ts", "cat", "ind", "per", "tel", "src"})


@lru_cache(maxsize=1_000)
def language_code(name: str) -> str | None:
    """The shortest code for "eng", "en-GB", "English (US)" or "Anglais"; None for no language."""
    name = _plain(name)
    if name in ALL_NAMES:
        return name
    if tag := _TAG.fullmatch(name):
        code = get_global("language_aliases").get(tag[1], tag[1]).partition("_")[0]
        if code in Locale("en").languages:
            return str(code)
    return _codes_by_name().get(name)


def column_language(heading: str) -> str | None:
    """As `language_code`, for a heading that may well be no language at all."""
    if re.split("[ _]", _plain(heading))[0] in _USUAL_HEADINGS:
        return None
    code = language_code(heading)
    # Of the thousands of three-letter codes, many are ordinary words and abbreviations.
    return code if code and len(code) == 2 else None


def _plain(name: str) -> str:
    without_region = re.sub(r"(?<=\w)\s*\([^()]*\)$", "", name.strip())
    return unicodedata.normalize("NFC", without_region).casefold()


@cache
def _codes_by_name() -> dict[str, str]:
    """The names of the world's main languages, in each language that Termloom ships."""
    return {
        name.casefold(): code.partition("_")[0]
        for shipped in reversed(ALL_NAMES)
        for code, name in Locale(shipped).languages.items()
        if len(code.partition("_")[0]) == 2
    }
