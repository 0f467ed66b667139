"""The stage that gives the corpus as aligned units: each source segment with its translation."""

from dataclasses import dataclass
from functools import partial

import narwhals as nw
import polars as pl

from termloom import progress
from termloom.config.languages import ALL_NAMES
from termloom.engines import Engine, count_rows
from termloom.errors import TermloomError
from termloom.methods.terms.translations.sentences import align_sentences
from termloom.methods.terms.translations.tables import SIDES, UNITS
from termloom.pipeline.target_documents import TargetDocuments, read_target_documents
from termloom.pipeline.workspace import StageResult, Workspace
from termloom.sources import with_distinct_ids
from termloom.sources.records import UnitState
from termloom.text.languages import find_language

# A unit with more bytes on a side holds several sentences, which are aligned as a document's are.
LONG_UNIT = 1_000
NAMED_DOCUMENTS = 20
_PASSAGE = ("doc", "part", "passage", "category", "text")
_NAMED_SIDES = pl.Schema({**SIDES, "id": pl.String(), "source": pl.String()})
_UNIT_SIDES = pl.Schema({**UNITS, "category": pl.String(), "is_long": pl.Boolean()})


@dataclass(frozen=True)
class AlignedUnits(StageResult):
    NAME = "units"

    units: int
    notes: list[str]  # such as the documents that could not be paired


def align_units(workspace: Workspace) -> AlignedUnits:
    """Save the table `units`, with the columns of `UNITS`. It needs only `ingest` to have run.

    The units are those of bilingual files, but for untranslated and fuzzy ones, and the sentences
    of the documents that have a translation in `target_source`.
    """
    options, engine = workspace.options, workspace.engine
    assert options.target
    languages = find_language(options.language_code), find_language(options.target)
    progress.begin("Aligning")
    short, sides = _bilingual_units(workspace.load("documents"), options.target, engine)
    targets = workspace.find(TargetDocuments) or read_target_documents(workspace)
    paired = _paired_documents(workspace) if targets else []
    sides += [side.select(*SIDES) for side in paired]
    workspace.save("units", nw.concat([short, align_sentences(sides, *languages, engine)]))

    units = workspace.load("units")
    notes = [*targets.notes, *_unpaired(paired, units, engine)] if targets else []
    if not (count := count_rows(units, engine)):
        raise TermloomError("; ".join([_no_units(workspace, bool(targets)), *notes]))
    return workspace.record(AlignedUnits(count, notes))


def _bilingual_units(
    documents: nw.LazyFrame, target: str, engine: Engine
) -> tuple[nw.LazyFrame, list[nw.LazyFrame]]:
    """The short units as `UNITS`, and the two sides of the long ones as `SIDES`."""
    translated = documents.filter(nw.col("state") == UnitState.TRANSLATED.value)
    passages = translated.select(*_PASSAGE, "translations")
    units = engine.keep(engine.map_batches(passages, partial(_with_side, target), _UNIT_SIDES))
    long = units.filter(nw.col("is_long")).with_columns(pair=nw.col("doc").cast(nw.String))
    targets = long.drop_nulls("translation").with_columns(text=nw.col("translation"))
    sides = [
        long.with_columns(is_target=nw.lit(False)),
        targets.with_columns(is_target=nw.lit(True)),
    ]
    short = units.filter(~nw.col("is_long")).select(*UNITS)
    return short, [side.select(*SIDES) for side in sides]


def _with_side(target: str, passages: pl.DataFrame) -> pl.DataFrame:
    wanted = pl.col("translations").list.filter(pl.element().struct["language"] == target)
    units = passages.with_columns(translation=wanted.list.first().struct["text"])
    # A unit of several passages has its translation in the first.
    continues = pl.col("part") > 0
    size = pl.max_horizontal(pl.col("text", "translation").str.len_bytes())
    return units.filter(pl.col("translation").is_not_null() | continues).with_columns(
        unit="doc", offset=0, is_long=continues | (size > LONG_UNIT)
    )


def _paired_documents(workspace: Workspace) -> list[nw.LazyFrame]:
    """The originals and the translations as `_NAMED_SIDES`. Only the files' names are collected."""
    from termloom.sources.bilingual.pairing import pair_files

    options, engine = workspace.options, workspace.engine
    originals = workspace.load("documents").filter(nw.col("state").is_null())
    sides = [
        side.select(*_PASSAGE, "id", "source")
        for side in (originals, workspace.load("target_documents"))
    ]
    files = [engine.collect(side.select("source").unique())["source"].to_list() for side in sides]
    pairs = pair_files(files[0], files[1], [options.language_code, str(options.target)])
    return [
        engine.keep(engine.map_batches(side, partial(_with_pair, names), _NAMED_SIDES))
        for side, names in zip(sides, (None, pairs), strict=True)
    ]


def _with_pair(originals: dict[str, str] | None, passages: pl.DataFrame) -> pl.DataFrame:
    """`originals` names each translated file's original; it is None for the originals' side."""
    file = pl.col("source")
    if originals is not None:
        file = file.replace_strict(originals, default="", return_dtype=pl.String)
    # In a file of many documents, each is paired by its id or else by its row.
    within = pl.col("id").str.strip_prefix(pl.col("source"))
    return passages.with_columns(pair=file + "\t" + within, is_target=originals is not None)


def _unpaired(sides: list[nw.LazyFrame], units: nw.LazyFrame, engine: Engine) -> list[str]:
    originals, translations = sides
    aligned = originals.join(units.select("doc"), on="doc", how="semi")
    problems = {
        "No translation was found for": originals.join(translations, on="pair", how="anti"),
        "No original was found for": translations.join(originals, on="pair", how="anti"),
        "The translation does not match the original of": originals.join(
            translations, on="pair", how="semi"
        ).join(aligned, on="pair", how="anti"),
    }
    notes = []
    for problem, passages in problems.items():
        names = engine.keep(with_distinct_ids(passages).select("id").unique())
        if count := count_rows(names, engine):
            first = engine.collect(names.sort("id").head(NAMED_DOCUMENTS))["id"]
            rest = f" and {count - len(first):,} more" if count > len(first) else ""
            notes.append(f"{problem} {', '.join(first)}{rest}")
    return notes


def _no_units(workspace: Workspace, has_targets: bool) -> str:
    if has_targets:
        return "no document could be aligned; give each translation the name of its original"
    engine, target = workspace.engine, str(workspace.options.target)
    sides = workspace.load("documents").drop_nulls("translations").select("translations")
    found = engine.map_batches(sides, _languages, pl.Schema({"language": pl.String}))
    codes = sorted(engine.collect(found.unique())["language"])
    if target in codes:
        return f"every {ALL_NAMES[target]} translation is fuzzy or a draft; confirm them first"
    if codes:
        return f"no unit has a side in {target!r}; the files have {', '.join(codes)}"
    return (
        "the documents hold no translations; give a TMX, XLIFF or PO file or a table with a column "
        "for each language, or name the translated documents with --target-source"
    )


def _languages(passages: pl.DataFrame) -> pl.DataFrame:
    return passages.explode("translations").unnest("translations").select("language").unique()
