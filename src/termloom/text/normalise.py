"""Bringing text to one standard form, however it was saved.

In the result a blank line ends a phrase, and all other white space is a single space. A text's
result never depends on the other texts in its batch.
"""

import re
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from termloom.text.hyphens import mend_hyphens
from termloom.text.lines import resolve_lines
from termloom.text.markup import MARKUP, without_markup

SECTION_CHARACTERS = 1_000_000
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"[a-z]{4}[.!?]\s+(?=[A-Z])|。")
_REPLACEMENTS = {
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"},
    **dict.fromkeys(["\r\r\n", "\r\n", "\r", "\v", "\f", "\x85", "\u2028"], "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    "\u2029": "\n\n",
}
# Zero-width joiners are part of the spelling in Persian and Indic scripts, so they are removed only
# after letters of the European ones.
_INVISIBLE = (
    r"\x1b\[[0-9;]*m|\xad[ \t]*\n[ \t]*|[\p{Cc}\p{Cf}--\t\n\u200c\u200d]"
    r"|(?P<kept>[\x00-\u052f])[\u200c\u200d]+"
)
# UTF-8 that some earlier program read as Windows-1252 or Mac Roman, and saved so.
_MOJIBAKE = r"â€|‚Ä|[ÂÃ][\x80-\xbf]|√[©®°†§∂º≥±ß]"


def normalise(texts: pl.Series, language: str) -> pl.Series:
    texts = texts.fill_null("")
    long = (texts.str.len_chars() > 2 * SECTION_CHARACTERS).arg_true()
    if long.is_empty():
        return _normalise(texts, language)
    in_sections = [_in_sections(text, language) for text in texts.gather(long)]
    return _normalise(texts.clone().scatter(long, ""), language).scatter(long, in_sections)


def _in_sections(text: str, language: str) -> str:
    """A huge text is cut up, or it would use only one core and 20 times its size in memory."""
    starts = [0]
    while (earliest := starts[-1] + SECTION_CHARACTERS) < len(text):
        found = _PARAGRAPH_END.search(text, earliest, earliest + SECTION_CHARACTERS)
        if not (found := found or _SENTENCE_END.search(text, earliest)):
            break
        starts.append(found.end())

    def section(start: int, end: int) -> str:
        return _normalise(pl.Series([text[start:end]]), language).item()

    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        return "\n\n".join(filter(None, pool.map(section, starts, [*starts[1:], len(text)])))


def _normalise(texts: pl.Series, language: str) -> pl.Series:
    texts = _where(texts, _MOJIBAKE, _undo_mojibake)
    texts = _where(texts, MARKUP, without_markup)
    texts = _where(texts, r"[^ -~]", lambda some: _lay_out(some, language))
    return _where(texts, "  ", lambda some: some.str.replace_all(" {2,}", " ")).str.strip_chars()


def clean_characters(texts: pl.Series) -> pl.Series:
    """Undo ligatures, odd spaces and line ends, drop what is invisible, and compose accents."""
    return (
        texts.str.replace_many(_REPLACEMENTS, leftmost=True)
        .str.replace_all(r"[\p{Zs}-- ]", " ")
        .str.replace_all(_INVISIBLE, "${kept}")
        .str.normalize("NFC")
    )


def _undo_mojibake(texts: pl.Series) -> pl.Series:
    from ftfy import fix_encoding

    return pl.Series([fix_encoding(text) for text in texts])


def _lay_out(texts: pl.Series, language: str) -> pl.Series:
    texts = _where(texts, r"[^ -~\n]", clean_characters)
    texts = _where(texts, r"-[ \t]*\n", lambda some: mend_hyphens(some, language))
    return _where(texts, r"[\n\t]", lambda some: resolve_lines(some, language))


def _where(texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only the texts that match: most are clean, and a search costs far less."""
    places = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(places, change(texts.gather(places))) if len(places) else texts
