import json
import re

import polars as pl
import pytest

from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.errors import TermloomError, UsageError
from termloom.sources import documents_from_frame, documents_from_texts, parsing
from tests.saved_files import as_csv, as_jsonl, as_xlsx, reading, save, table, texts

HEADER = ["id", "title", "abstract"]
ROWS = [
    ["1", "Heat pumps", 'The "new" pump, as built; it hums all day and all night.'],
    ["2", "Gas boilers", "A boiler burns gas, and it warms the water in the tank."],
]
EXPECTED = [(id_, len(title), f"{title}\n\n{text}") for id_, title, text in ROWS]
DICTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
GRIDS = {
    "plain": [HEADER, *ROWS],
    "header case": [["PMID", " Article Title", "ABSTRACT"], *ROWS],
    "headerless": ROWS,
    "empty rows": [[], HEADER, ["", "", ""], ROWS[0], [], ["3", "nan", "NaN"], ROWS[1]],
    "title above": [["Abstracts"], ["Exported", "2024-01-31"], [], HEADER, *ROWS],
    "padded title": [["Pump study, spring", "", ""], HEADER, *ROWS],
    "other columns": [["", "year", *HEADER], *(["", "2020", *row] for row in ROWS)],
    "unusual name": [["id", "title", "Findings"], *ROWS],
    "repeated header": [HEADER, ROWS[0], HEADER, ROWS[1]],
}


def found(path, **settings):
    return table(path, **settings).select("id", "title_length", "text").rows()


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "xlsx"])
def test_tables_as_people_save_them(tmp_path, grid, separator):
    if separator == "xlsx":
        path = save(tmp_path, "a.xlsx", as_xlsx(first=GRIDS[grid]))
    else:
        path = save(tmp_path, "a.csv", as_csv(GRIDS[grid], separator))
    assert found(path) == EXPECTED


@pytest.mark.parametrize(
    "value",
    [
        DICTS,
        {"count": 2, "results": DICTS},
        {"data": {"items": DICTS}},
        {name: [row[name] for row in DICTS] for name in HEADER},
        {name: {str(n): row[name] for n, row in enumerate(DICTS)} for name in HEADER},
        {row["id"]: {"title": row["title"], "text": row["abstract"]} for row in DICTS},
        [{"id": int(row["id"]), "paper": row} for row in DICTS],
    ],
)
@pytest.mark.parametrize("indent", [None, 2])
def test_shapes_of_json(tmp_path, value, indent):
    assert found(save(tmp_path, "a.json", json.dumps(value, indent=indent))) == EXPECTED


def test_json_lines_may_differ_in_their_keys(tmp_path):
    lines = '{"text": "one"}\n\n{"Body": "two \\ud83d"}\n"three"\n{"text": null}\n'
    assert texts(save(tmp_path, "a.jsonl", lines)) == ["one", "two ?", "three"]


def test_bad_json_lines_are_reported_and_the_rest_kept(tmp_path):
    path = save(tmp_path, "a.jsonl", '{"te\n{"text": "one"}\n{"txt": 2}\n{oops\n{"text": "two"}')
    assert texts(path) == ["one", "two"]
    assert [reason.partition(";")[0] for _, reason in reading(path).set_aside] == [
        "line 1 and 1 more: not valid JSON",
        "line 3: no field 'text'",
    ]


def test_a_stray_quote_swallows_no_rows(tmp_path):
    path = save(tmp_path, "a.tsv", 'id\ttext\n1\t"Smart pumps hum.\n2\tA 5" pipe.\n3\tA tank.\n')
    assert texts(path) == ['"Smart pumps hum.', 'A 5" pipe.', "A tank."]


@pytest.mark.parametrize("header", ["text\n", ""])
def test_one_column_keeps_its_commas(tmp_path, header):
    lines = ["The pump hums, and the tank leaks.", "A valve opens, then it shuts."]
    assert texts(save(tmp_path, "a.csv", header + "\n".join(lines))) == lines


def test_several_text_columns(tmp_path):
    grid = [["Filename", "Law", "Change"], ["a.pdf", ROWS[0][2], ROWS[1][2]], ["b.pdf", "nan", ""]]
    path = save(tmp_path, "a.csv", as_csv(grid))
    with pytest.raises(TermloomError, match="--text-column one of 'Filename', 'Law', 'Change'"):
        table(path)
    with pytest.raises(UsageError, match="'Chnage'"):
        table(path, text_column=["Law", "Chnage"])
    rows = table(path, text_column=["law", "Change"])
    assert rows.select("id", "category").rows() == [("a.pdf", "Change"), ("a.pdf", "law")]
    assert rows["doc"].n_unique() == 2


def test_each_sheet_is_a_table(tmp_path):
    sheets = {"one": [["text"], ["pump"]], "two": [["body"], ["tank"]], "about": [["Made in May"]]}
    path = save(tmp_path, "a.xlsx", as_xlsx(**sheets))
    assert [entry.source for entry in reading(path).set_aside] == ["a.xlsx/about"]
    assert table(path)["id"].to_list() == ["a.xlsx/one:1", "a.xlsx/two:1"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_workers_that_share_a_table_give_the_same_rows(tmp_path, monkeypatch, name):
    rows = [{"text": f"Pump {number} hums."} for number in range(50)]
    grid = [["text"], *([row["text"]] for row in rows)]
    path = save(tmp_path, name, as_csv(grid) if name == "a.csv" else as_jsonl(rows))
    whole = table(path)
    monkeypatch.setattr(parsing, "SHARE_SECONDS", 1e-9)
    monkeypatch.setattr(parsing, "PROCESS_SECONDS", 0)
    assert table(path, engine=LocalEngine(partitions=3)).equals(whole)
    assert len(whole) == 50


@pytest.mark.parametrize("kind", ["polars", "lazy", "pandas", "spark"])
def test_data_frames(request, kind):
    frame, engine = pl.DataFrame([*DICTS, dict.fromkeys(HEADER)]), LocalEngine()
    if kind == "spark":
        from termloom.engines.spark import SparkEngine

        engine = SparkEngine(request.getfixturevalue("spark"))
        frame = engine.frame(frame).to_native()
    elif kind != "polars":
        frame = frame.lazy() if kind == "lazy" else frame.to_pandas()
    rows = engine.collect(documents_from_frame(frame, Options(), engine).documents)
    assert rows.sort("id").select("id", "title_length", "text").rows() == EXPECTED


def test_vectors_and_images_are_not_taken_for_text(tmp_path):
    row = {"findings": ROWS[0][2], "embedding": [0.5] * 20}
    assert texts(save(tmp_path, "a.jsonl", as_jsonl([row]))) == [ROWS[0][2]]
    frame = pl.DataFrame([row | {"image": b"\xff\xd8", "photo": {"bytes": b"\xff", "path": "a"}}])
    documents = documents_from_frame(frame, Options(), LocalEngine()).documents
    assert LocalEngine().collect(documents)["text"].to_list() == [ROWS[0][2]]


def test_texts_are_numbered_from_one():
    result = documents_from_texts(iter(["pump", "", None, "tank"]), Options(), LocalEngine())
    assert sorted(LocalEngine().collect(result.documents)["id"]) == ["1", "4"]
    assert result.empty == 2


def test_real_reports_read_the_same_from_csv_and_xlsx(shared_data):
    columns = ["Governing Law", "Change of Control", "Anti-assignment"]
    from_csv, from_xlsx = (
        # Mac Roman lacks two of the marks, for which the one file has "_".
        sorted(
            re.findall(r"[^\s_;-]+", text)
            for text in texts(shared_data / "cuad" / pattern, text_column=columns)
        )
        for pattern in ("*.csv", "*.xlsx")
    )
    assert from_csv == from_xlsx
