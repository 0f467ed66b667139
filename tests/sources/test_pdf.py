"""PDFs as word processors, browsers and scanners' software save them."""

import io
import textwrap

import pypdfium2
import pytest
from fpdf import FPDF

from tests.saved_files import as_pdf, reading, save, texts

WORDS = "heat pump gas boiler air filter oil tank pressure gauge valve of the old".split()  # noqa: SIM905
PARAGRAPHS = [
    "The " + " ".join(WORDS[(start + n * n // 7) % len(WORDS)] for n in range(220)) + " works."
    for start in range(4)
]
LINES = [line for paragraph in PARAGRAPHS for line in [*textwrap.wrap(paragraph, 80), ""]]
TEXT = "\n\n".join(PARAGRAPHS)


def typed(*, lines=40, pitch=5, turn=0, numbered=False, watermark=None, owner=None):
    document = FPDF(format=(297, 297))
    document.set_font("Helvetica", size=10)
    if owner:
        document.set_encryption(owner)
    for number, line in enumerate(LINES):
        if number % lines == 0:
            document.add_page()
            if watermark:
                with document.rotation(45, 100, 150):
                    document.text(100, 150, watermark)
        with document.rotation(turn, 148, 148):
            height = 22 + pitch * (number % lines)
            if numbered:
                document.text(15, height, str(number + 1))
            document.text(30, height, line)
    return bytes(document.output())


def turned(data, degrees):
    document, saved = pypdfium2.PdfDocument(data), io.BytesIO()
    for page in document:
        page.set_rotation(degrees)
    document.save(saved)
    return saved.getvalue()


SAVED = {
    "plain": typed(),
    "double spaced": typed(lines=28, pitch=9.5),
    "numbered lines": typed(numbered=True),
    "watermark": typed(watermark="DRAFT COPY"),
    "copying forbidden": typed(owner="x"),
    "landscape by rotation": turned(typed(turn=90), 90),
    **{f"text at {degrees}": typed(turn=degrees) for degrees in (90, 180, 270)},
    **{f"shown at {degrees}": turned(typed(), degrees) for degrees in (90, 180)},
}


@pytest.mark.parametrize("name", SAVED)
def test_layout_changes_no_text(tmp_path, name):
    assert texts(save(tmp_path, "a.pdf", SAVED[name])) == [TEXT]


@pytest.mark.parametrize("first_lines", [1, 2])
def test_a_paragraph_that_starts_at_the_foot_of_a_page_is_whole(tmp_path, first_lines):
    lines = LINES.index("") + 1 + first_lines
    document = FPDF()
    document.set_font("Helvetica", size=10)
    for number, line in enumerate(LINES[: 2 * lines - 2 * first_lines]):
        if number % lines == 0:
            document.add_page()
        document.text(30, 280 - 5 * (lines - number) if number < lines else 5 * number, line)
    (text,) = texts(save(tmp_path, "a.pdf", bytes(document.output())))
    assert text.startswith(f"{PARAGRAPHS[0]}\n\n{PARAGRAPHS[1][:400]}")


def test_raised_citations_leave_the_word_but_formulas_and_units_stay(tmp_path):
    document = FPDF()
    document.add_page()
    document.set_font("Helvetica", size=11)
    document.write_html("The pump<sup>12,14</sup> emits CO<sub>2</sub> per cm<sup>2</sup> a day.")
    path = save(tmp_path, "a.pdf", bytes(document.output()))
    assert texts(path) == ["The pump emits CO2 per cm2 a day."]


def test_a_numbered_table_keeps_its_numbers(tmp_path):
    cells = [[str(number), "heat pump"] for number in range(1, 13)]
    path = save(tmp_path, "a.pdf", as_pdf(["Parts."], cells=cells))
    assert "\n\n7\n\nheat pump" in texts(path)[0]
    assert not reading(path).set_aside
