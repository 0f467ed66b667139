"""Page layouts that cut, repeat or shuffle the words of a PDF."""

import textwrap

import pytest
from fpdf import FPDF

from termloom.sources.markup import Markup
from tests.saved_files import markup_of, pages_of, save, texts

PROSE = (
    "Every spring the district sends a crew to flush the storm drain under the market square, "
    "and the crew lowers a suction hose through each manhole cover until the silt trap is empty "
    "and the water runs clear into the retention basin behind the old railway station."
)
OTHER = (
    "In autumn a second crew walks along the river bank to grease every sluice gate by hand, "
    "and it writes the reading of each level gauge into a book that the town clerk keeps."
)


class Pages(FPDF):
    def __init__(self):
        super().__init__(unit="pt")
        self.add_page()

    def put(self, x, y, text, size=10, font="Times", style=""):
        """Returns where the text ends."""
        self.set_font(font, style, size)
        self.text(x, y, text)
        return x + self.get_string_width(text)

    def column(self, x, y, lines, size=10, pitch=1.2, **face):
        for number, line in enumerate(lines):
            self.put(x, y + number * size * pitch, line, size, **face)


@pytest.fixture
def pdf():
    return Pages()


@pytest.fixture
def path(pdf, tmp_path):
    return lambda: save(tmp_path, "a.pdf", bytes(pdf.output()))


@pytest.fixture
def paragraphs(path):
    return lambda: texts(path())[0].split("\n\n")


def test_a_long_list_in_small_print_does_not_cut_the_double_spaced_body(pdf, paragraphs):
    pdf.column(70, 150, textwrap.wrap(PROSE, 45), 12, pitch=2)
    pdf.column(70, 400, [f"[{n}] Drains, volume {n}." for n in range(30)], 7)
    assert paragraphs()[0] == PROSE


@pytest.mark.parametrize("accent_first", [True, False])
def test_accents_drawn_apart_rejoin_their_letters(pdf, paragraphs, accent_first):
    x = 70
    for piece in [
        "",
        "´E",
        "tat du r",
        "´e",
        "seau ",
        "`a",
        " Besan",
        "¸c",
        "on, ferm",
        "´e",
        " ici.",
    ]:
        if piece[:1] in ("´", "`", "¸"):
            accent = (x + 0.6, 200 - 2 * piece.isupper(), piece[0])
            for drawn in [accent, (x, 200, piece[1])][:: 1 if accent_first else -1]:
                pdf.put(*drawn)
            x += pdf.get_string_width(piece[1])
        elif piece:
            x = pdf.put(x, 200, piece)
    assert paragraphs() == ["État du réseau à Besançon, fermé ici."]


def test_accents_that_come_at_the_end_of_the_line_find_their_letters(pdf, paragraphs):
    text = "Die Kuhlung fur den Warmetauscher"
    pdf.put(70, 200, text)
    for letter in (5, 13, 21):
        pdf.put(70.6 + pdf.get_string_width(text[:letter]), 200, "¨")
    assert paragraphs() == ["Die Kühlung für den Wärmetauscher"]


def test_ligatures_with_no_name_are_told_by_the_words_that_they_make(pdf, paragraphs):
    pdf.put(70, 200, "The \x1blter in the o\x1cce is de\x1bned by its \x1dow.")
    assert paragraphs() == ["The filter in the office is defined by its flow."]


def test_an_accent_beside_a_letter_stays_a_sign(pdf, paragraphs):
    pdf.put(70, 200, "Type `a` or x^a.")
    assert paragraphs() == ["Type `a` or x^a."]


@pytest.mark.parametrize("offset", [0, 5])
def test_three_columns_drawn_by_row_are_read_by_column(pdf, paragraphs, offset):
    pdf.put(60, 150, "A title that runs across all the three columns of this page", 16)
    lines = textwrap.wrap(f"{PROSE} {OTHER}", 38)
    rows = -(-len(lines) // 3)
    for row in range(rows):
        for column, line in enumerate(lines[row::rows]):
            pdf.put(60 + 170 * column, 200 + 12 * row + offset * (column == 1), line)
    assert " ".join(paragraphs()[1:]) == f"{PROSE} {OTHER}"


def test_a_table_of_long_cells_is_read_by_row(pdf, paragraphs):
    rows = [
        (f"The pump stops after {n} minutes", f"Clean the inlet filter {n} times") for n in "234"
    ]
    for number, (fault, remedy) in enumerate(rows):
        pdf.put(70, 200 + 12 * number, fault)
        pdf.put(300, 200 + 12 * number, remedy)
    assert paragraphs() == [cell for row in rows for cell in row]


def test_a_word_is_whole_across_a_footnote_a_caption_and_a_column(pdf, paragraphs):
    pdf.column(50, 600, ["Every spring the district sends a crew to", "look into each man-"])
    pdf.column(50, 660, ["* The crew is paid by the town, and not by the", "district."], 8)
    pdf.put(320, 300, "Figure 2: The square.")
    pdf.column(320, 340, ["hole under the market square, and each", "manhole is then shut."])
    first, *others = paragraphs()
    assert "look into each manhole under the market" in first
    assert [text[:8] for text in others] == ["* The cr", "Figure 2"]


def test_a_hyphenated_word_does_not_cut_the_lines_near_it(pdf, paragraphs):
    lines = [
        "Every spring the district sends a crew to flush the storm drain and the reten-",
        "tion basin behind the old railway station, as is laid down in the Municipal",
        "Drainage Act, and the crew then reports on the state of each retention basin.",
    ]
    pdf.column(70, 200, lines)
    assert len(paragraphs()) == 1


@pytest.mark.parametrize("start", ["Every spring", "A wet spring", "After spring"])
def test_a_drop_cap_that_is_drawn_last_starts_its_paragraph(pdf, paragraphs, start):
    text = PROSE.replace("Every spring", start)
    lines = textwrap.wrap(text[1:].strip(), 60)
    pdf.column(92, 200, lines[:2])
    pdf.column(70, 224, lines[2:])
    pdf.put(70, 212, text[0], 30)
    assert paragraphs() == [text]


def test_a_shadow_and_words_struck_twice_count_once(pdf, paragraphs):
    lines = textwrap.wrap(PROSE, 36)
    pdf.column(70, 200, lines)
    pdf.column(70.8, 200.8, lines)
    pdf.put(70.3, 200, "Every spring")
    assert paragraphs() == [PROSE]


def test_a_side_head_goes_and_a_side_note_stays(pdf, paragraphs):
    bodies = [PROSE, OTHER, PROSE[13:].capitalize()]
    for page, body in enumerate(bodies):
        if page:
            pdf.add_page()
        for number, line in enumerate(textwrap.wrap(body, 70)):
            pdf.put(70, 300 + 12 * number, line)
            if number == 1:
                pdf.put(490, 312, f"Water Works {page + 7}")
            if number == 2 and page == 1:
                pdf.put(490, 324, "Wear gloves")
    found = paragraphs()
    found.remove("Wear gloves")
    assert " ".join(found) == " ".join(bodies)


def test_a_ligature_from_another_font_stays_in_its_word(pdf, paragraphs):
    with pdf.rotation(90, 30, 600):
        pdf.put(30, 600, "Submitted manuscript, not yet reviewed", 20)
    pdf.column(200, 100, [OTHER[:60]] * 30, pitch=1)
    x = pdf.put(200, 400, "Then it opens the over")
    x = pdf.put(x, 400, "fl", font="Helvetica")
    pdf.put(x, 400, "ow valve.")
    assert "the overflow valve." in " ".join(paragraphs())


def test_a_line_that_is_mostly_small_print_stays_in_its_paragraph(pdf, paragraphs):
    pdf.put(70, 200, "Every spring the district sends a crew to the square with a Vacuum")
    x = pdf.put(70, 212, "Tanker ")
    x = pdf.put(x, 212, "(type 4, 12 t, 3 axles, 90 kW, 8 m of hose, built in 1998) ", 7)
    pdf.put(x, 212, "from the Water")
    pdf.put(70, 224, "Board, which lends it for a week.")
    assert len(paragraphs()) == 1


def test_code_blocks_go_and_markup_and_pages_stay(pdf, path):
    pdf.put(70, 150, "Storm drains", 16)
    x = pdf.put(70, 200, "Empty the ")
    x = pdf.put(x, 200, "silt trap", style="I")
    x = pdf.put(x, 200, " by calling ")
    x = pdf.put(x, 200, "flush", font="Courier")
    pdf.put(x, 200, " so:")
    pdf.column(70, 212, ["const char *drain = open_drain();", "flush(drain);"], font="Courier")
    pdf.add_page()
    pdf.add_page()
    pdf.column(70, 200, textwrap.wrap(OTHER, 70))
    saved = path()
    assert texts(saved) == [f"Storm drains\n\nEmpty the silt trap by calling flush so:\n\n{OTHER}"]
    assert markup_of(saved) == {
        "Storm drains": Markup.HEADING,
        "silt trap": Markup.EMPHASIS,
        "flush": Markup.CODE,
    }
    assert pages_of(saved, "silt", "sluice") == [1, 3]


def test_a_typewritten_document_is_read(pdf, path):
    pdf.put(70, 150, "Report of the drainage board", 16)
    pdf.column(70, 200, textwrap.wrap(PROSE, 60), font="Courier")
    saved = path()
    assert texts(saved) == [f"Report of the drainage board\n\n{PROSE}"]
    assert Markup.CODE not in markup_of(saved).values()
