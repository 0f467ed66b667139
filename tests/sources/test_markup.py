"""What readers keep beside the words: markup, pages, lines and translations."""

import random
import re

import pytest

from termloom.config.options import Options
from termloom.sources.markup import Markup, at_line, at_page, marked, without_markers
from termloom.sources.passages import stacked_rows
from termloom.sources.places import place_of
from termloom.sources.records import Record, UnitState
from termloom.text import normalise


def rows(*records, **options):
    return stacked_rows((("a", record) for record in records), Options(**options)).to_dicts()


def spans(row):
    return [(row["text"][s["start"] : s["end"]], Markup(s["kind"])) for s in row["markup"] or []]


def places(row, pattern):
    return [(m[0], *place_of(row, m.start())) for m in re.finditer(pattern, row["text"])]


def test_marks_become_spans_of_the_normalised_text():
    heading = marked(f"The {marked('ﬁlter', Markup.EMPHASIS)} ", Markup.HEADING)
    term = marked("wärme   pumpe", Markup.DEFINED_TERM | Markup.EMPHASIS)
    (row,) = rows(Record(f"{heading}\n\nRun {marked('--dry-', Markup.CODE)} on a {term}.", "Pumps"))
    assert row["text"] == "Pumps\n\nThe filter\n\nRun --dry- on a wärme pumpe."
    assert spans(row) == [
        ("The filter", Markup.HEADING),
        ("filter", Markup.EMPHASIS),
        ("--dry-", Markup.CODE),
        ("wärme pumpe", Markup.EMPHASIS),
        ("wärme pumpe", Markup.DEFINED_TERM),
    ]


@pytest.mark.parametrize("hyphen", ["-", "\xad"])
def test_a_page_may_end_inside_a_word(hyphen):
    (row,) = rows(Record(f"{at_page(1)}Clean the fil{hyphen}\n{at_page(2)}{at_page(3)}ter daily."))
    assert row["text"] == "Clean the filter daily."
    assert places(row, "fil|ter") == [("fil", 1, None), ("ter", 3, None)]


def test_only_markup_changes_the_hash():
    plain, placed, bold = rows(
        Record("A pump."),
        Record(f"{at_page(2)}A {at_line(7)}pump.", translations={"de": "Eine Pumpe."}),
        Record(f"A {marked('pump', Markup.EMPHASIS)}."),
    )
    assert plain["passage"] == placed["passage"] == bold["text_hash"] != bold["passage"]


def test_a_unit_keeps_its_other_sides():
    sides = {"fr": "Une  pompe", "de": marked("Pumpe", Markup.CODE), "pl": "Pompa\n", "es": " "}
    other, unit = rows(Record("x"), Record("A pump", translations=sides, state=UnitState.FUZZY))
    assert [tuple(side.values()) for side in unit["translations"]] == [
        ("de", "Pumpe"),
        ("fr", "Une pompe"),
        ("pl", "Pompa"),
    ]
    assert (unit["state"], other["state"], other["translations"]) == ("fuzzy", None, None)


def test_clauses_keep_their_page_line_and_marks():
    text = f"{at_page(4)}one\n{marked('two (page 1) three', Markup.EMPHASIS)}\n\n{at_page(5)}four"
    first, second = rows(Record(text, line=1, verbatim=True), split="pages")
    assert places(first, r"\w+") == [("one", 4, 1), ("two", 4, 2)]
    assert places(second, r"\w+") == [("three", 4, 2), ("four", 5, 4)]
    assert spans(first) + spans(second) == [("two", Markup.EMPHASIS), ("three", Markup.EMPHASIS)]


@pytest.mark.parametrize(("seed", "size"), [(1, 30), (2, 300), (3, 9_000)])
def test_every_word_keeps_its_line_and_markers_change_no_text(seed, size, monkeypatch):
    monkeypatch.setattr(normalise, "SECTION_CHARACTERS", 40_000)
    chance = random.Random(seed)
    starts = ["", "", "  ", "- ", "\t", "ter ", "<p>", 'href="x">']
    ends = ["", ".", " fil-", " oil-", " é\xad", " ﬁn", " 泵", " &amp;", " <a", " -", "\n"]
    text = "".join(
        f"{chance.choice(starts)}the w{n}w pump{chance.choice(ends)}\n" for n in range(size)
    ).replace("\n", chance.choice(["\n", "\r\n"]))
    lines = {w: n for n, line in enumerate(text.split("\n"), 1) for w in re.findall(r"w\d+w", line)}
    found = rows(Record("Other\ntext", verbatim=True), Record(text, line=1, verbatim=True))[1:]
    assert [row["passage"] for row in found] == [row["passage"] for row in rows(Record(text))]
    assert {w: line for row in found for w, _, line in places(row, r"w\d+w")} == lines

    coded = re.sub(r"w\d+w", lambda word: marked(word[0], Markup.CODE), text)
    assert without_markers(coded) == text
    assert [word for row in rows(Record(coded)) for word, _ in spans(row)] == list(lines)
