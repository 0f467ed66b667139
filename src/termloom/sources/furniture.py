"""Leaving out page furniture: what a site's template repeats, and its lists of its own pages.

The HTML reader names the blocks of each page that may be furniture (see web_pages/layout.py).
Which of them are depends on the other pages, so that is decided afresh for each corpus.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import narwhals as nw
import polars as pl

from termloom.engines import Engine, count_rows
from termloom.sources.editing import without_paragraphs
from termloom.sources.tables import DOCUMENTS

if TYPE_CHECKING:
    from termloom.sources.web_pages.layout import Layout

# Among fewer different pages, a repeat may well be content.
FEWEST_PAGES = 4
# A block repeats if it is on this share of a site's pages, or of those in one of its folders.
SITE_SHARE, FOLDER_SHARE = 0.3, 0.6

_FOUND = pl.Schema({"doc": pl.Int64, "furniture": pl.String})  # block numbers, parted by spaces
_SPANS = pl.List(pl.Struct({"start": pl.Int32, "end": pl.Int32}))


class Cleaned(NamedTuple):
    documents: nw.LazyFrame
    originals: nw.LazyFrame  # the documents that lost something, as they were read
    emptied: int  # those of them that were nothing but furniture


def without_furniture(documents: nw.LazyFrame, engine: Engine) -> Cleaned:
    pages = documents.filter(~nw.col("site").is_null(), nw.col("part") == 0)
    layouts = pages.select("site", "doc", "source", "layout")
    found = engine.keep(engine.map_groups([layouts], "site", _find, _FOUND))
    edited = engine.keep(engine.map_groups([documents.join(found, "doc")], "doc", _cut, DOCUMENTS))
    touched = found.select("doc")
    return Cleaned(
        nw.concat([documents.join(touched, "doc", "anti").select(DOCUMENTS.names()), edited]),
        documents.join(touched, "doc", "semi"),
        count_rows(touched.join(edited.select("doc"), "doc", "anti"), engine),
    )


class _Page(NamedTuple):
    doc: int
    folder: str
    key: int
    layout: "Layout"


def _find(layouts: pl.DataFrame) -> pl.DataFrame:
    from termloom.sources.web_pages.layout import Layout, page_key

    sites = defaultdict(list)
    for site, doc, source, layout in layouts.iter_rows():
        folder = source.rpartition("/")[0]
        sites[site].append(_Page(doc, folder, page_key(source), Layout.load(layout)))
    rows = [row for pages in sites.values() for row in _furniture_of(pages)]
    return pl.DataFrame(rows, _FOUND, orient="row")


def _furniture_of(site: Sequence[_Page]) -> Iterator[tuple[int, str]]:
    if _different(site) < FEWEST_PAGES:
        return
    keys, in_site = {page.key for page in site}, _repeated(site, SITE_SHARE)
    folders = defaultdict(list)
    for page in site:
        folders[page.folder].append(page)
    for pages in folders.values():
        in_folder = _repeated(pages, FOLDER_SHARE)
        for page in pages:
            numbers = [
                str(number)
                for number, (_, _, repeats, targets) in enumerate(page.layout.suspects, 1)
                if any(clue in in_site or clue in in_folder for clue in repeats)
                or 2 * sum(target in keys for target in targets) > len(targets)
            ]
            if numbers:
                yield page.doc, " ".join(numbers)


def _repeated(pages: Sequence[_Page], share: float) -> set[int]:
    holders = defaultdict(list)
    for page in pages:
        for clue in {clue for suspect in page.layout.suspects for clue in suspect.repeats}:
            holders[clue].append(page)
    needed = max(FEWEST_PAGES, share * _different(pages))
    return {clue for clue, some in holders.items() if _different(some) >= needed}


def _different(pages: Sequence[_Page]) -> int:
    """Versions of a page share its name, and copies of it share its outline."""
    return min(len({page.key for page in pages}), len({page.layout.outline for page in pages}))


def _cut(passages: pl.DataFrame) -> pl.DataFrame:
    """Passages with nothing left are dropped, and the rest of their document is numbered anew."""
    rows = passages.select("blocks", "furniture", pl.col("text").str.len_chars()).iter_rows()
    spans = pl.Series([_spans(*row) for row in rows], dtype=_SPANS)
    kept = without_paragraphs(passages, spans).filter(pl.col("text") != "")
    return kept.with_columns(part=pl.col("part").rank("ordinal").over("doc") - 1)


def _spans(
    blocks: list[dict[str, int]] | None, furniture: str, length: int
) -> list[dict[str, int]]:
    numbers, blocks = set(map(int, furniture.split())), blocks or []
    ends = [*(block["start"] - len("\n\n") for block in blocks[1:]), length]
    return [
        {"start": block["start"], "end": end}
        for block, end in zip(blocks, ends, strict=False)
        if block["number"] in numbers
    ]
