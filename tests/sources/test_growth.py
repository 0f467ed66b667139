"""Small inputs that once took very much time or memory."""

import io
import time
from itertools import product

import pytest
import xlsxwriter

from termloom.config.options import Options
from termloom.errors import TermloomError
from termloom.sources.files import distinct, find_files
from termloom.sources.formats import xlsx
from termloom.sources.records import Content
from termloom.sources.web_pages import parser
from tests.saved_files import save, table, texts


def names(source):
    return sorted(file.name for file in distinct(find_files([str(source)])))


@pytest.mark.parametrize("pattern", ["", "**", "**/*.txt", "**/**/*.txt", "**/*"])
def test_circles_of_links_are_walked_once(tmp_path, pattern):
    save(tmp_path, "a.txt", "pump")
    for number in range(12):
        folder = save(tmp_path, f"{number:02}/b.txt", "tank").parent
        for link in ("up", "back"):
            (folder / link).symlink_to("..")
    for one, other in product(range(12), repeat=2):
        (tmp_path / f"{one:02}/to-{other}").symlink_to(f"../{other:02}")
    found = names(tmp_path / pattern)
    assert len(found) == 13
    if pattern != "**/*":
        assert found == [*(f"{number:02}/b.txt" for number in range(12)), "a.txt"]


def test_globs_follow_links_to_other_folders(tmp_path):
    for name in ("in/a.txt", "in/x/b.txt", "in/x/b.md", "in/.git/c.txt", "out/d.txt"):
        save(tmp_path, name, "pump")
    (tmp_path / "in/more").symlink_to("../out")
    assert names(tmp_path / "in/**/*.txt") == ["a.txt", "more/d.txt", "x/b.txt"]
    assert names(f"{tmp_path}/in/*/") == ["more/d.txt", "x/b.md", "x/b.txt"]
    assert names(tmp_path / "in/*/b.txt") == ["x/b.txt"]
    with pytest.raises(TermloomError, match="no file matches"):
        names(tmp_path / "gone/**")


@pytest.mark.parametrize("stray", ["AU1048576", "XFD1048576"])
def test_a_stray_cell_far_from_the_table_costs_nothing(tmp_path, stray):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet("one")
        for number, row in enumerate([["id", "text"], [7, "The pump"], [], [8, "The tank"]]):
            sheet.write_row(number, 0, row)
        sheet.write("B900000", "The valve")
        sheet.write(stray, "x")
    path = save(tmp_path, "a.xlsx", data.getvalue())
    rows = [("7", "The pump"), ("8", "The tank"), ("a.xlsx:3", "The valve")]
    assert table(path).select("id", "text").rows() == rows
    grid = xlsx.filled_sheets(Content("a.xlsx", data.getvalue(), Options()))["one"]
    assert grid.height * grid.width < 1_000
    assert grid[-1, -1] == "x"


@pytest.mark.parametrize("tags", ["<div>", "<DIV class=menu>", "<main><section>", "<ul><li>"])
def test_deep_nesting_keeps_its_text_in_linear_time(tmp_path, tags):
    path = save(tmp_path, "a.html", f"{tags}pump" * 60_000)
    began = time.process_time()
    assert "\n\n".join(texts(path)).split("\n\n") == ["pump"] * 60_000
    assert time.process_time() - began < 3


def test_a_long_shallow_page_is_parsed_unchanged():
    markup = "<div><p>a<br><svg><path/></svg><script>'<div>'</script><!-- <div> --></div>" * 1_000
    assert parser.parse_page(markup).html == parser.LexborHTMLParser(markup).html
