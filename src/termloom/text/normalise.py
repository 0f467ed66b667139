"""Bringing text to one standard form, however it was saved.

In the result a blank line ends a phrase, and all other white space is a single space. A text's
result never depends on the other texts in its batch, or on the markers in it.
"""

import re
import unicodedata
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from termloom.text.columns import places_of, repeated, with_values, without_nulls
from termloom.text.hyphens import mend_hyphens
from termloom.text.lines import resolve_lines
from termloom.text.markers import LEAD, MARKER, MARKER_CHARACTERS, MARKERS, follow, take_out
from termloom.text.markup import MARKUP, without_markup

SECTION_CHARACTERS = 1_000_000
_NO_MARKERS = MARKERS.to_frame()
_PARAGRAPH_END = re.compile(r"\n[ \t\r]*\n")
_SENTENCE_END = re.compile(r"[a-z]{4}[.!?]\s+(?=[A-Z])|。")
_REPLACEMENTS = {
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"},
    **dict.fromkeys(["\r\r\n", "\r\n", "\r", "\v", "\f", "\x85", "\u2028"], "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    "\u2029": "\n\n",
}
_COUNTED_BREAKS = {end: end + LEAD for end in ("\r\r\n", "\r\n", "\r", "\n")}
# Zero-width joiners are part of the spelling in Persian and Indic scripts, so they are removed only
# after letters of the European ones.
_INVISIBLE = (
    rf"\xad(?P<before>[{MARKER_CHARACTERS}]*)[ \t]*\n[ \t]*(?P<after>[{MARKER_CHARACTERS}]*)[ \t]*"
    r"|\x1b\[[0-9;]*m|[\p{Cc}\p{Cf}--\t\n\u200c\u200d]"
    r"|(?P<kept>[\x00-\u052f])[\u200c\u200d]+"
)
# Any tab or line break, but for one bare blank line between paragraphs, which is the result's form.
_UNRESOLVED = r"\t|[^\n]\n[^\n]|\s\n\n|\n\n\s"
# UTF-8 that some earlier program read as Windows-1252 or Mac Roman, and saved so.
_MOJIBAKE = r"â€|‚Ä|[ÂÃ][\x80-\xbf]|√[©®°†§∂º≥±ß]"
# A text with none of these skips `_clean` and is only stripped. So this must match every text that
# a step of `_clean` would change.
_UNCLEAN = rf"[^ -~\n]|[<&]|- *\n|  |{_UNRESOLVED}"


def normalise(texts: pl.Series, language: str) -> pl.Series:
    return normalise_marked(texts, language, repeated(False, len(texts)))[0]


def normalise_marked(
    texts: pl.Series, language: str, verbatim: pl.Series
) -> tuple[pl.Series, pl.DataFrame]:
    """The normalised texts, and the MARKERS that were in them.

    In the texts that are `verbatim`, each line break counts as a marker with an empty label.
    """
    texts = without_nulls(texts)
    lengths = texts.str.len_chars()
    if not lengths.max():  # as where no record has a title
        return texts, _NO_MARKERS
    long = places_of(lengths > 2 * SECTION_CHARACTERS).tolist()
    if not long:
        return _normalise(texts, language, verbatim)
    result, markers = _normalise(texts.clone().scatter(long, ""), language, verbatim)
    for row in long:
        text, found = _in_sections(texts[row], language, verbatim.slice(row, 1))
        result = result.scatter(row, text)
        markers = pl.concat([markers, found.with_columns(row=pl.lit(row, pl.Int64))])
    return result, markers


def _in_sections(text: str, language: str, verbatim: pl.Series) -> tuple[str, pl.DataFrame]:
    """A huge text is cut up, or it would use only one core and 20 times its size in memory."""
    starts = [0]
    while (earliest := starts[-1] + SECTION_CHARACTERS) < len(text):
        found = _PARAGRAPH_END.search(text, earliest, earliest + SECTION_CHARACTERS)
        if not (found := found or _SENTENCE_END.search(text, earliest)):
            break
        starts.append(found.end())

    def section(start: int, end: int) -> tuple[pl.Series, pl.DataFrame]:
        return _normalise(pl.Series([text[start:end]]), language, verbatim)

    sections, markers, offset = [], [], 0
    start, end = pl.col("start"), pl.col("end")
    with ThreadPoolExecutor(pl.thread_pool_size()) as pool:
        for (part,), own in pool.map(section, starts, [*starts[1:], len(text)]):
            size = len(part) + 2 if part else 0
            # What follows a marker at the end of a section is the start of the next one.
            following = pl.when(start == len(part)).then(size).otherwise(start)
            markers.append(own.with_columns(start=following + offset, end=end + offset))
            sections.append(part)
            offset += size
    return "\n\n".join(filter(None, sections)), pl.concat(markers)


def _normalise(
    texts: pl.Series, language: str, verbatim: pl.Series
) -> tuple[pl.Series, pl.DataFrame]:
    rows = pl.Series(places_of(texts.str.contains(_UNCLEAN) | verbatim))
    stripped = texts.str.strip_chars()
    if rows.is_empty():
        return stripped, _NO_MARKERS
    cleaned, markers = _clean(texts[rows], language, verbatim[rows])
    return stripped.scatter(rows, cleaned), with_values(markers, row=rows[markers["row"]])


def _clean(texts: pl.Series, language: str, verbatim: pl.Series) -> tuple[pl.Series, pl.DataFrame]:
    if len(rows := verbatim.arg_true()):
        counted = texts.gather(rows).str.replace_many(_COUNTED_BREAKS, leftmost=True)
        texts = texts.clone().scatter(rows, counted)
    texts = _where(texts, _MOJIBAKE, _undo_mojibake)
    # The regex for markup is slow to compile, and all markup starts with one of these signs.
    texts = _where(texts, "[<&]", lambda some: _where(some, MARKUP, without_markup))
    texts = _where(texts, rf"[^ -~\n{MARKER_CHARACTERS}]", clean_characters)
    rows = texts.str.contains(LEAD, literal=True).arg_true().cast(pl.Int64)
    if rows.is_empty():
        return _lay_out(texts, language), _NO_MARKERS
    bare, markers = take_out(texts.gather(rows))
    texts = _lay_out(texts.clone().scatter(rows, bare), language)
    markers = follow(markers, bare, texts.gather(rows))
    return texts, markers.with_columns(row=rows.gather(markers["row"]))


def clean_characters(texts: pl.Series) -> pl.Series:
    """Undo ligatures, odd spaces and line ends, drop what is invisible, and compose accents."""
    return (
        texts.str.replace_many(_REPLACEMENTS, leftmost=True)
        .str.replace_all(r"[\p{Zs}-- ]", " ")
        .str.replace_all(_INVISIBLE, "${kept}${before}${after}")
        .str.normalize("NFC")
    )


def _undo_mojibake(texts: pl.Series) -> pl.Series:
    from ftfy import fix_encoding

    def fixed(text: str) -> str:
        # ftfy mends best what it can encode as a whole, so a NUL stands in for each marker.
        markers = iter(MARKER.findall(text))
        mended = fix_encoding(MARKER.sub("\0", text.replace("\0", "")))
        return re.sub("\0", lambda _: next(markers, ""), mended)

    return pl.Series([fixed(text) for text in texts])


def _lay_out(texts: pl.Series, language: str) -> pl.Series:
    texts = _where(texts, r"-[ \t]*\n", lambda some: mend_hyphens(some, language))
    texts = _where(texts, _UNRESOLVED, lambda some: resolve_lines(some, language))
    return _where(texts, "  ", lambda some: some.str.replace_all(" {2,}", " ")).str.strip_chars()


def _where(texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]) -> pl.Series:
    """Change only the texts that match: most are clean, and a search costs far less."""
    places = places_of(texts.str.contains(pattern))
    return texts.clone().scatter(places, change(texts.gather(places))) if len(places) else texts
