"""What one HTML page, or a book of them, gives."""

import pytest

from termloom.errors import TermloomError
from termloom.sources.markup import Markup
from tests.saved_files import as_epub, as_zip, line_of, marks, reading, save, texts

PROSE = "<p>The pump hums.</p>"


def paragraphs(folder, page):
    (text,) = texts(save(folder, "a.html", page))
    return text.split("\n\n")


@pytest.mark.parametrize(
    "code",
    [
        '<div class="highlight"><pre><span></span>import pumplib</pre></div>',
        '<pre class="programlisting">CREATE TABLE pumps</pre>',
        '<pre class="screen">The server has stopped.</pre>',
        "<pre>rate = flow(3)\n# Start the pump.</pre>",
        '<div class="codeSnippet"><a>Copy</a><div>start pump</div></div>',
        '<div class="member-signature">public void start</div>',
        "<p><code>pump start<br>pump stop</code></p>",
        """<p class=MsoNormal><span style='font-family:"Courier New"'>rate = 3</span></p>""",
        "<style>p.Listing {font-family: Consolas}</style><p class=Listing>start(pump, 3)</p>",
        '<dl><dt class="sig sig-object py">start(rate, mode)</dt></dl>',
    ],
)
def test_code_blocks_however_they_are_marked(tmp_path, code):
    assert paragraphs(tmp_path, PROSE + code) == ["The pump hums."]


@pytest.mark.parametrize(
    "hidden",
    [
        '<p style="color: red; Display : None !important">secret</p>',
        '<span style="mso-hide:all">secret</span>',
        '<a style="position:absolute; left:-9999px" href="#main">Skip</a>',
        '<span class="sr-only">secret</span>',
        '<i aria-hidden="true">home</i>',
        "<style><!-- /* x */ .draft, #old {display: none} --></style><p class=draft>a<p id=old>b",
        '<sup>[<a href="/why">dubious</a>]</sup>',
        '<ul><li><a href="#a">One</a><li><a href="#b">Two</a><li><a href="#c">Three</a></ul>',
        "<p>{% include banner.html %}</p><p>{{ page.title }}</p>",
        r'<div class="math">\[ a \cdot b \]</div><p>$$\frac{a}{b}$$</p>',
    ],
)
def test_what_no_reader_sees_as_text(tmp_path, hidden):
    assert paragraphs(tmp_path, PROSE + hidden) == ["The pump hums."]


@pytest.mark.parametrize(
    "page",
    [
        "<pre>The pump\nhums.</pre>",
        '<p><font face="Courier">The pump hums.</font></p>',
        '<div role="tabpanel" hidden>The pump hums.</div>',
        "<style>.tab {display:none} .tab.on {display:block}</style><p class=tab>The pump hums.",
        "<style>@media print {.a {display:none}}</style><p class=a>The pump hums.",
        '<body style="visibility:hidden">The pump hums.',
        '<p class="code-of-conduct">The pump hums.',
        '<html xmlns="http://www.w3.org/1999/xhtml"><script src="a.js"/><p>The pump hums.',
        '<p>The <a href="x">pu</a><a href="x">mp</a> hums.',
        "---\nlayout: page\n---\n<p>The pump hums.",
    ],
)
def test_prose_that_only_looks_hidden_or_like_code(tmp_path, page):
    assert paragraphs(tmp_path, page) == ["The pump hums."]


def test_a_page_set_in_a_typewriter_font_keeps_its_headings(tmp_path):
    page = '<font face="Courier New"><p>Safety valve settings<p>The pump hums.</font>'
    assert paragraphs(tmp_path, page) == ["Safety valve settings", "The pump hums."]


def test_words_around_a_formula_or_a_placeholder_are_no_phrase(tmp_path):
    page = r"<p>A heat <math><mi>Q</mi></math> pump, a gas \(x_1\) tank, an oil ${kind} can."
    assert paragraphs(tmp_path, page) == ["A heat … pump, a gas … tank, an oil … can."]


def test_neighbouring_links_and_tabs_stay_apart(tmp_path):
    page = (
        '<b><a href="a">rotor</a></b><b><a href="b">stator</a></b>'
        "<p><label for=a>Indoor</label><label for=b>Outdoor</label>"
    )
    assert paragraphs(tmp_path, page) == ["rotor", "stator", "Indoor", "Outdoor"]


def test_markup_and_lines(tmp_path):
    page = """<h2>Heat <i>pumps</i><a href="#x">¶</a></h2>
    <p>Run <code>start</code> on the
       <em class="firstterm">buffer tank</em>.</p>
    <dl><dt>rotor</dt>
    <dd><p>The part that turns.</dl>"""
    path = save(tmp_path, "a.html", page)
    assert texts(path)[0].endswith("buffer tank.\n\nrotor\n\nThe part that turns.")
    assert marks(path) == [
        ("Heat pumps", Markup.HEADING),
        ("pumps", Markup.EMPHASIS),
        ("start", Markup.CODE),
        ("buffer tank", Markup.DEFINED_TERM),
        ("rotor", Markup.DEFINED_TERM),
    ]
    assert [line_of(path, word) for word in ("Heat", "Run", "buffer", "part")] == [1, 2, 3, 5]


def test_a_book_is_its_chapters_in_reading_order(tmp_path):
    chapters = {
        "z 1.xhtml": '<p>The pump<span epub:type="pagebreak">7</span> hums.</p><pre>x = 1</pre>',
        "contents.xhtml": '<section epub:type="toc"><h1>Contents</h1></section>',
        "a.xhtml": '<p>The tank<a epub:type="noteref" href="n">4</a> fills.</p>',
    }
    assert texts(save(tmp_path, "a.epub", as_epub(chapters))) == [
        "The pump hums.\n\nThe tank fills."
    ]


def test_a_missing_chapter_is_named(tmp_path):
    path = save(tmp_path, "a.epub", as_epub({"a.xhtml": PROSE, "b.xhtml": None}))
    assert texts(path) == ["The pump hums."]
    assert [entry.source for entry in reading(path).set_aside] == ["a.epub/OPS/text/b.xhtml"]


def test_books_that_are_refused(tmp_path, monkeypatch):
    lock = {"META-INF/encryption.xml": '<e><CipherReference URI="OPS/text/a.xhtml"/></e>'}
    monkeypatch.setattr("termloom.sources.limits.FREE_EXPANSION_BYTES", 10_000)
    for book, reason in [
        (as_epub({"a.xhtml": PROSE}, lock), "DRM"),
        (as_epub({"a.xhtml": PROSE * 100_000}), "unpacks to over"),
        (as_zip({"a.txt": "pump"}), "not an EPUB"),
    ]:
        with pytest.raises(TermloomError, match=reason):
            texts(save(tmp_path, "a.epub", book))
