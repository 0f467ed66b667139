"""From records to rows of passages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from termloom.config.languages import ALL_NAMES
from termloom.config.options import Options
from termloom.engines.batches import conform, stack
from termloom.sources.bibliographic.notices import without_notices
from termloom.sources.citations import CITATION, position
from termloom.sources.clauses import clauses
from termloom.sources.places import cut_places, with_places
from termloom.sources.records import Record
from termloom.sources.tables import DOCUMENTS
from termloom.text.columns import repeated, with_values
from termloom.text.mixed_languages import judge_paragraphs
from termloom.text.normalise import normalise, normalise_marked

PASSAGE_CHARACTERS = 100_000
_BATCH_CHARACTERS = 8_000_000
_BATCH_RECORDS = 50_000
_BOUNDARIES = (("\n\n",), (". ", "? ", "! ", "。"), (" ",))

# Passages, with a row of no text for each empty document, each fault and each PubMed deletion.
PARSED = pl.Schema({**DOCUMENTS, **CITATION, "file": pl.String(), "fault": pl.String()})
_RECORDS = pl.Schema(
    dict.fromkeys(["file", *Record._fields], pl.String)
    | dict.fromkeys(["row", "version", "line"], pl.Int64)
    | dict.fromkeys(["deleted", "verbatim"], pl.Boolean)
    | {"translations": DOCUMENTS["translations"]}
)
_NO_TRANSLATIONS = pl.Series([None], dtype=DOCUMENTS["translations"])
_NO_FOREIGN = pl.Series([None], dtype=DOCUMENTS["foreign"])
_SIDES = pl.Schema({"row": pl.Int64, "language": pl.String, "text": pl.String})


def parsed_rows(records: Iterable[tuple[str, Record]], options: Options) -> Iterator[pl.DataFrame]:
    """PARSED rows for records, each of which comes with its file's name."""
    language = options.language_code
    batch, characters = [], 0
    for file, record in records:
        batch += [(file, *clause) for clause in clauses(record, options.split)]
        characters += len(record.text)
        if characters > _BATCH_CHARACTERS or len(batch) >= _BATCH_RECORDS:
            yield _rows(_table(batch, language), language)
            batch, characters = [], 0
    if batch:
        yield _rows(_table(batch, language), language)


def stacked_rows(records: Iterable[tuple[str, Record]], options: Options) -> pl.DataFrame:
    return stack(list(parsed_rows(records, options)), PARSED)


def cuts(text: str, limit: int = PASSAGE_CHARACTERS) -> Iterator[tuple[int, int]]:
    """Where each passage starts and ends: at a paragraph, else a sentence, else a space."""
    start = 0
    while len(text) - start > limit:
        end = start + limit
        for marks in _BOUNDARIES:
            found = max(text.rfind(mark, start + limit // 2, end) for mark in marks)
            if found >= 0:
                end = found + (not text[found].isspace())
                break
        yield start, end
        start = end
        while text[start].isspace():
            start += 1
    yield start, len(text)


def _table(batch: list[tuple], language: str) -> pl.DataFrame:
    columns: dict[str, Any] = dict(zip(_RECORDS, zip(*batch, strict=True), strict=True))
    try:
        columns["translations"] = _translations(columns["translations"], language)
        return pl.DataFrame(columns, _RECORDS)
    except UnicodeEncodeError:
        # Half a surrogate pair, as where a JSON writer cut an emoji in two.
        return _table([tuple(map(_encodable, row)) for row in batch], language)


def _encodable(value: object) -> object:
    if isinstance(value, Mapping):
        return {_encodable(name): _encodable(text) for name, text in value.items()}
    return value.encode(errors="replace").decode() if isinstance(value, str) else value


def _translations(units: Sequence[Mapping[str, str] | None], language: str) -> pl.Series:
    """Each side is normalised by the rules of its own language, if we have them."""
    if not any(units):
        return _NO_TRANSLATIONS.new_from_index(0, len(units))
    sides = [(row, *side) for row, unit in enumerate(units) if unit for side in unit.items()]
    normalised = pl.concat(
        some.with_columns(text=normalise(some["text"], code if code in ALL_NAMES else language))
        for (code,), some in pl.DataFrame(sides, _SIDES, orient="row").group_by("language")
    )
    filled = normalised.filter(pl.col("text") != "").sort("row", "language")
    lists = filled.group_by("row").agg(sides=pl.struct("language", "text"))
    rows = pl.select(row=pl.int_range(len(units)))
    return rows.join(lists, "row", "left", maintain_order="left")["sides"]


def _rows(records: pl.DataFrame, language: str) -> pl.DataFrame:
    text, title, source = pl.col("text"), pl.col("title"), pl.col("source")
    is_citation = pl.col("version").is_not_null()
    # A title is one phrase, however it was wrapped.
    titles = normalise(records["title"], language).str.replace_all("\n\n", " ", literal=True)
    raw = records["text"].zip_with(records["tags"].is_null(), pl.Series([""]))
    # A row of a table or an export may be an abstract. A whole file or a unit is none.
    raw = without_notices(raw, records["row"].is_not_null() & records["state"].is_null())
    bodies, markers = normalise_marked(raw, language, records["verbatim"])
    if len(markers):
        before_body = titles.str.len_chars() + 2 * (titles != "").cast(pl.Int64)
        markers = markers.with_columns(pl.col("start", "end") + before_body.gather(markers["row"]))
    documents = records.with_columns(
        text=pl.when(pl.col("tags").is_null()).then(bodies).otherwise(text),
        title=titles,
        source=pl.concat_str("file", "member", separator="/", ignore_nulls=True),
    ).with_columns(
        text=pl.when(title == "")
        .then(text)
        .when(text == "")
        .then(title)
        .otherwise(title + "\n\n" + text),
        id=pl.coalesce("id", pl.concat_str(source, "row", separator=":", ignore_nulls=True)),
        title_length=title.str.len_chars().clip(upper_bound=PASSAGE_CHARACTERS // 2),
        line=pl.when(pl.col("fault").is_not_null()).then("row").otherwise("line"),
        part=pl.lit(0, pl.Int32),
        pmid=pl.when(is_citation).then("id"),
        position=_positions(records),
    )
    documents = with_places(documents, markers).with_columns(
        doc=_hashes(documents, "source", "row", "category", "clause"),
        id=pl.concat_str("id", "clause", separator="#", ignore_nulls=True),
    )
    passages, long = documents, documents["text"].str.len_chars() > PASSAGE_CHARACTERS
    if long.any():
        parts = map(_cut, documents.filter(long).iter_slices(1))
        passages = pl.concat([documents.filter(~long), *parts])
    passages = with_hashes(_with_languages(passages, language))
    passages = with_values(passages, edited=repeated(None, len(passages), PARSED["edited"]))
    return conform(passages, PARSED)


def _positions(records: pl.DataFrame) -> pl.Expr:
    """Only PubMed's records have a position, and its regexes are slow to compile."""
    if records["version"].null_count() == len(records):
        return pl.lit(None, pl.String)
    return position(pl.when(pl.col("version").is_not_null()).then("source"), pl.col("row"))


def _cut(document: pl.DataFrame) -> pl.DataFrame:
    text, tags = document["text"].item(), document["tags"].item()
    spans = list(cuts(text))
    part = pl.int_range(len(spans), dtype=pl.Int32)
    places = cut_places(document, spans)
    # If each part repeated the whole document's lists, memory would grow with the square of the
    # document's length.
    shared = document.with_columns(column.clear(1) for column in places)
    return shared[[0] * len(spans)].with_columns(
        *places,
        translations=pl.when(part == 0).then("translations"),
        layout=pl.when(part == 0).then("layout"),
        text=pl.Series([text[start:end] for start, end in spans]),
        tags=pl.Series([tags and tags[start:end] for start, end in spans], dtype=pl.String),
        part=part,
        title_length=pl.when(part == 0).then("title_length").otherwise(0),
    )


def _with_languages(passages: pl.DataFrame, language: str) -> pl.DataFrame:
    """Tagged text is taken to be in the right language."""
    untagged = passages["text"].zip_with(passages["tags"].is_null(), pl.Series([""]))
    paragraphs = judge_paragraphs(untagged, language)
    row, start, end, is_own = (paragraphs[n].to_numpy() for n in ("row", "start", "end", "own"))
    own = pl.Series(np.bincount(row, (end - start) * is_own).astype(np.int64))
    if paragraphs.is_empty():  # the language has no common words to judge by
        own = repeated(None, len(passages), pl.Int64)
    foreign = _NO_FOREIGN.new_from_index(0, len(passages))
    if paragraphs["language"].null_count() < len(paragraphs):
        spans = paragraphs.drop_nulls("language").group_by("row")
        lists = spans.agg(foreign=pl.struct("start", "end", "language"))
        rows = pl.DataFrame({"row": np.arange(len(passages), dtype=np.uint32)})
        foreign = rows.join(lists, "row", "left", maintain_order="left")["foreign"]
    return with_values(passages, own_characters=own, foreign=foreign)


def with_hashes(passages: pl.DataFrame) -> pl.DataFrame:
    passages = with_values(passages, text_hash=_hashes(passages, "text", "tags"))
    return with_values(passages, passage=_hashes_with_markup(passages))


def _hashes_with_markup(passages: pl.DataFrame) -> pl.Series:
    if passages["markup"].null_count() == len(passages):
        return passages["text_hash"]
    rows = passages["markup"].is_not_null().arg_true()
    span = pl.concat_str(*map(pl.element().struct.field, ("start", "end", "kind")), separator=" ")
    spans = pl.col("markup").list.eval(span).list.join(",")
    marked = _hashes(passages[rows].select("text_hash", spans), "text_hash", "markup")
    return passages["text_hash"].clone().scatter(rows, marked)


def _hashes(table: pl.DataFrame, *columns: str) -> pl.Series:
    """Hashes that are stored, so unlike Polars' own they must not change between versions."""
    joined = pl.concat_str(columns, separator="\0", ignore_nulls=True).cast(pl.Binary)
    values = table.select(joined).to_series().to_list()
    return pl.Series(np.fromiter(map(xxh3_64_intdigest, values), np.uint64).view(np.int64))
