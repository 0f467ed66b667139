import io

import polars as pl

from termloom.glossary.row_formats import write_xlsx


def test_a_sheet_keeps_each_value_and_its_type():
    texts = ["=1+1", "<r>pump</r> & _x0041_ {}\n酒", "007", None]
    rows = pl.DataFrame({"term": texts, "score": [0.123456, 2, 3, 4], "nested": [True, False] * 2})
    write_xlsx(rows, file := io.BytesIO())
    read = pl.read_excel(file.getvalue())
    assert read.equals(rows)


def test_no_rows_make_a_sheet_with_a_header():
    write_xlsx(pl.DataFrame(schema={"term": pl.String}), file := io.BytesIO())
    assert pl.read_excel(file.getvalue(), raise_if_empty=False).columns == ["term"]
