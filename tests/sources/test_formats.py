import gzip
import io
import sys

import pytest

from termloom.errors import UsageError
from termloom.sources import parsing
from tests.saved_files import TEXT, as_pdf, as_zip, every_format, reading, save, table, texts

FILES = every_format()


@pytest.mark.parametrize("name", FILES)
def test_the_same_text_in_every_format(tmp_path, name):
    assert texts(save(tmp_path, name, FILES[name])) == [TEXT]


@pytest.mark.parametrize("name", sorted(FILES.keys() - {"a.md", "headerless.tsv"}))
def test_standard_input_is_known_by_its_content(tmp_path, monkeypatch, name):
    data = save(tmp_path, name, FILES[name]).read_bytes()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert texts("-") == [TEXT]


@pytest.mark.parametrize("name", [name for name in FILES if isinstance(FILES[name], str)])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_other_encodings_and_line_ends(tmp_path, name, encoding):
    content = FILES[name].replace("\r\n", "\n").replace("\n", "\r\n").encode(encoding)
    assert texts(save(tmp_path, name, content)) == [TEXT]


def test_encoding_can_be_named(tmp_path):
    assert texts(save(tmp_path, "a.txt", "žíla".encode("cp852")), encoding="cp852") == ["žíla"]
    with pytest.raises(UsageError, match="not an encoding"):
        texts(tmp_path, encoding="klingon")


def test_spark_reads_every_format_as_the_local_engine_does(tmp_path, spark, monkeypatch):
    from termloom.engines.spark import SparkEngine

    for name, content in FILES.items():
        save(tmp_path, name, content)
    save(tmp_path, "long.pdf", as_pdf([TEXT] * 1_500))
    expected = table(tmp_path)
    monkeypatch.setattr(parsing, "SHARE_SECONDS", 1e-9)
    assert table(tmp_path, engine=SparkEngine(spark)).equals(expected)


def test_html_keeps_all_content_once(tmp_path):
    page = """<header><h1>Pumps</h1></header><div class=menu><a href=x>Log in</a></div><form>
    <div>loose <i>text</i><ul><li>one<ul><li>two</ul></ul>tail</div><!-- note -->
    <table><tr><td>heat pump<td>gas boiler</table><p hidden>unseen</p><p>R&amp;D</form>"""
    expected = ["Pumps", "loose text", "one", "two", "tail", "heat pump", "gas boiler", "R&D"]
    assert texts(save(tmp_path, "a.html", page)) == ["\n\n".join(expected)]


def test_docx_has_tables_notes_and_insertions_but_no_deletions(tmp_path):
    def part(body):
        return f'<w:document xmlns:w="urn:w">{body}</w:document>'

    def paragraph(text):
        return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"

    body = (
        "<w:p><w:r><w:t>The </w:t></w:r><w:del><w:r><w:delText>gas</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>he</w:t></w:r></w:ins><w:r><w:t>at pump</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc>{paragraph('valve')}</w:tc><w:tc>{paragraph('tank')}</w:tc></w:tr>"
        f"</w:tbl><w:Choice>{paragraph('box')}</w:Choice><w:Fallback>{paragraph('box')}</w:Fallback>"
    )
    parts = {"word/document.xml": part(body), "word/footnotes.xml": part(paragraph("A note"))}
    expected = "The heat pump\n\nvalve\n\ntank\n\nbox\n\nA note"
    assert texts(save(tmp_path, "a.docx", as_zip(parts))) == [expected]


@pytest.mark.parametrize("share_seconds", [1e9, 1e-9])
def test_pdf_loses_its_running_heads_and_keeps_paragraphs_whole(
    tmp_path, monkeypatch, share_seconds
):
    monkeypatch.setattr(parsing, "SHARE_SECONDS", share_seconds)
    paragraph = " ".join(f"Valve {number} feeds the old heat pump." for number in range(500))
    path = save(tmp_path, "a.pdf", as_pdf([paragraph, "The end."], header="Journal of Plumbing"))
    assert texts(path) == [f"{paragraph}\n\nThe end."]


def test_text_with_form_feeds_loses_its_running_heads(tmp_path):
    bodies = ["They fitted the old heat", "pump in the cellar of the", "house by the river."]
    pages = (f"Plumbing Journal\n\n{body}\n\n{number}\n\f" for number, body in enumerate(bodies))
    assert texts(save(tmp_path, "a.txt", "".join(pages))) == [" ".join(bodies)]


@pytest.mark.parametrize("name", ["a.md", "a.nbib"])
def test_no_break_spaces_are_spaces(tmp_path, name):
    assert texts(save(tmp_path, name, FILES[name].replace(" ", "\xa0"))) == [TEXT]


def test_pdf_cells_end_phrases(tmp_path):
    data = as_pdf(["Parts."], cells=[["heat pump", "gas boiler"], ["air filter", "valve"]])
    expected = "Parts.\n\nheat pump\n\ngas boiler\n\nair filter\n\nvalve"
    assert texts(save(tmp_path, "a.pdf", data)) == [expected]


def test_raised_citations_are_no_part_of_a_word(tmp_path):
    pieces = ["The pump", "12, 14", " fills a cm", "2", " tank.", "3"]
    raised = '<w:rPr><w:vertAlign w:val="superscript"/></w:rPr>'
    runs = (f"<w:r>{raised * (n % 2)}<w:t>{text}</w:t></w:r>" for n, text in enumerate(pieces))
    body = f'<w:document xmlns:w="urn:w"><w:p>{"".join(runs)}</w:p></w:document>'
    save(tmp_path, "a.docx", as_zip({"word/document.xml": body}))
    save(tmp_path, "a.html", "{}<sup>{}</sup>{}<sup>{}</sup>{}<sup>{}</sup>".format(*pieces))
    assert texts(tmp_path) == ["The pump fills a cm2 tank."] * 2


def test_gzip_as_people_have_it(tmp_path):
    half = len(TEXT) // 2
    save(
        tmp_path,
        "joined.txt.gz",
        b"".join(gzip.compress(t.encode()) for t in (TEXT[:half], TEXT[half:])),
    )
    save(tmp_path, "unpacked by a browser.csv.gz", FILES["a.csv"])
    save(tmp_path, "a.JSONL.GZIP", gzip.compress(FILES["a.jsonl"].encode()))
    assert texts(tmp_path) == [TEXT] * 3


def test_conllu_names_a_bad_line_and_reads_the_rest(tmp_path):
    path = save(tmp_path, "a.conllu", "# text\r\n1\tpump" + "\t_" * 8 + "\r\n2 hums VERB\r\n")
    assert table(path).select("text", "tags").rows() == [("pump", None)]
    assert reading(path).set_aside[0].reason.startswith("line 3: not ten")


def test_tmx_gives_the_side_in_the_language(tmp_path):
    assert texts(save(tmp_path, "a.tmx", FILES["a.tmx"]), language="de") == ["Pumpe"]


def test_medline_saved_as_txt_is_still_medline(tmp_path):
    path = save(tmp_path, "pubmed-set.txt", FILES["a.nbib"])
    assert table(path).select("id", "text").rows() == [("7", TEXT)]


def test_conllu_keeps_its_tags_beside_its_text(tmp_path):
    def word(number, form, tag, misc="_"):
        return f"{number}\t{form}\t_\t{tag}\t_\t_\t_\t_\t_\t{misc}\n"

    content = "# newdoc id = d1\n" + word("1-2", "du", "_") + word(1, "de", "ADP")
    content += word(2, "le", "DET") + word(3, "cafe\u0301", "NOUN", "SpaceAfter=No")
    content += word("3.1", "x", "X") + word(4, ".", "PUNCT") + "\n" + word(1, "\ufb01n", "ADJ")
    content += "\n# newdoc id = d2\n" + word(1, "eau", "NOUN")
    assert table(save(tmp_path, "a.conllu", content)).select("id", "text", "tags").rows() == [
        ("d1", "du café.\n\nfin", "bb hhhhm  aaa"),
        ("d2", "eau", "hhh"),
    ]


def test_real_pubmed_exports(shared_data):
    folder = shared_data / "pubmed_formats"
    assert not reading(folder / "pubmed*").set_aside
    rows = table(folder / "pubmed*")
    assert len(rows) == 11
    assert rows["id"].str.contains(r"^\d+$").all()
    assert rows["text"].str.contains("variants at the TERT gene region").any()


def test_real_legacy_pages_decode(shared_data):
    for text in texts(shared_data / "ja/legacy_html"):
        assert "の" in text
        assert "\ufffd" not in text
