"""Small texts with their right results. A spelling names the row that holds it, in any case."""

import json
from pathlib import Path

import pytest

import termloom

CASES = [
    json.loads(line)
    for file in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for line in file.read_text(encoding="utf-8").splitlines()
]


def rows_by_spelling(documents, **options):
    rows = termloom.extract(documents, metric="frequency", **options).to_dicts()
    return {form.lower(): row for row in rows[::-1] for form in row["variants"] + row["acronyms"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["case"])
def test_case(case):
    flags = case.get("args", [])
    names = (flag[2:].replace("-", "_") for flag in flags[::2])
    rows = rows_by_spelling(case["documents"], **dict(zip(names, flags[1::2], strict=True)))
    for field in ("frequency", "headword"):
        wanted = case.get(field, {})
        assert {form: rows.get(form.lower(), {}).get(field) for form in wanted} == wanted
    assert not rows.keys() & {form.lower() for form in case.get("absent", ())}
    for one, other in case.get("apart", ()):
        assert rows[one.lower()]["key"] != rows[other.lower()]["key"]
