"""Small files of the kinds that are easy to misread, each with the counts that a person gets."""

import json
from pathlib import Path

import pytest

import termloom

FOLDER = Path(__file__).with_name("cases")
CASES = list(map(json.loads, (FOLDER / "cases.jsonl").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_a_file_gives_the_counts_that_a_person_gets(case, monkeypatch):
    monkeypatch.chdir(FOLDER)
    flags, values = case["args"][::2], case["args"][1::2]
    options = {flag.removeprefix("--"): value for flag, value in zip(flags, values, strict=True)}
    rows = termloom.extract(Path(case["file"]), metric="frequency", **options)
    counts = {
        spelling.lower().replace("’", "'"): row["frequency"]
        for row in reversed(rows.to_dicts())
        for spelling in (row["term"], *row["variants"], *row["acronyms"])
    }
    assert {term: counts.get(term.lower()) for term in case["frequency"]} == case["frequency"]
    assert [term for term in case["absent"] if term.lower() in counts] == []
