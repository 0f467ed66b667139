"""Pairing files with their translations by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import partial

from termloom.text.language_names import column_language

_EXTENSIONS = re.compile(r"(?:\.[A-Za-z]\w{1,7})?(?:\.gz)?$")
_ARCHIVE = re.compile(r"^[^/]*\.zip/", re.IGNORECASE)
_WORD = re.compile(r"[^\W_]+")
# What follows the language in "de-AT", "es_419" and "zh-Hans".
_REGION = re.compile(r"[A-Z]{2}|419|Han[st]")


def pair_files(
    originals: Collection[str], translations: Collection[str], languages: Collection[str]
) -> dict[str, str]:
    """For each translation that has one, its original.

    Names are compared as they are, then without the marks of the two `languages`, then without
    their endings too. Two lone files are a pair whatever their names.
    """
    if len(originals) == len(translations) == 1:
        return dict(zip(translations, originals, strict=True))
    unmarked = partial(_without_languages, languages)
    pairs: dict[str, str] = {}
    for plain in (str, unmarked, lambda name: unmarked(_EXTENSIONS.sub("", name, count=1))):
        free = _unambiguous(set(originals) - set(pairs.values()), plain)
        for key, name in _unambiguous(set(translations) - pairs.keys(), plain).items():
            if key in free:
                pairs[name] = free[key]
    return pairs


def _unambiguous(names: Iterable[str], plain: Callable[[str], str]) -> dict[str, str]:
    groups = defaultdict(list)
    for name in names:
        groups[plain(name)].append(name)
    return {key: group[0] for key, group in groups.items() if len(group) == 1}


def _without_languages(languages: Collection[str], name: str) -> str:
    """The words of a name: "de/Guide_de-AT.txt" gives "guide txt"."""
    words, after_language = [], False
    for word in _WORD.findall(_ARCHIVE.sub("", name)):
        is_language = column_language(word) in languages
        if not (is_language or (after_language and _REGION.fullmatch(word))):
            words.append(word.casefold())
        after_language = is_language
    return " ".join(words)
