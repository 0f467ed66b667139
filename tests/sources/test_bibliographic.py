from textwrap import wrap

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.bibliographic.notices import without_notices
from termloom.sources.formats.bibtex import latex_text
from termloom.sources.records import Content
from tests.saved_files import as_csv, as_jsonl, as_xlsx, reading, save, table, texts

TITLE = "Ageing of cheese in caves"
ABSTRACT = "Rind bacteria grow slowly in the cold. A washed rind holds more salt than a dry one."
NOTICE = " (C) 2019 Example Press B.V. All rights reserved."


def ris(entries):
    return "".join(
        f"{n}.\nTY  - JOUR\nT1  - {title}\nN2  - " + "\n".join(wrap(abstract, 30)) + "\n"
        "KW  - dairy\nER  -\n\nLink to the full text: https://example.org\n\n"
        for n, (title, abstract) in enumerate(entries, 1)
    )


def web_of_science(entries):
    return "FN Web of Science\nVR 1.0\n" + "".join(
        f"PT J\nTI {title}\nAB " + "\n   ".join(wrap(abstract, 30)) + "\nCR Editor, 2001\n"
        "   Reviewer, 2002\nER\n\n"
        for title, abstract in entries
    )


def bibtex(entries):
    return "% Saved by a reference manager\n" + "".join(
        f'@Article{{same,\n TITLE = "{{{title}}}", year = 2020,\n Abstract = {{'
        + "\n  ".join(wrap(abstract, 30))
        + "},\n note = {Cited by 3}}\n"
        for title, abstract in entries
    )


def medline(entries):
    return "".join(
        f"PMID- {n}\nTI  - {title}\nAB  - " + "\n      ".join(wrap(abstract, 30)) + "\nCI  - X\n\n"
        for n, (title, abstract) in enumerate(entries, 1)
    )


ENTRY = [(TITLE, ABSTRACT + NOTICE)]
TAGS = [("PT", "TI", "SO", "DE", "AB", "UT"), ("J", TITLE, "DAIRY", "rind", ABSTRACT + NOTICE, "1")]
FILES = {
    "a.ris": ris(ENTRY),
    "narrow.ris": ris(ENTRY).replace("  -", " -"),
    "a.ciw": web_of_science(ENTRY),
    "tabs.ciw": as_csv(TAGS, "\t"),
    "tags.tsv": as_csv(TAGS, "\t"),
    "quoted.csv": "Saved search\n\n" + as_csv(TAGS, ";").replace("PT;TI", '"pt";"ti"'),
    "a.bib": bibtex(ENTRY),
    "a.nbib": medline(ENTRY),
    "a.rss": f'<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>'
    f"<title>Dairy news</title><item><title>{TITLE}</title><description>Rind bacteria</description>"
    f"<content:encoded><![CDATA[<p>{ABSTRACT}</p><script>track()</script>]]></content:encoded>"
    "</item></channel></rss>",
    "a.atom": f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>{TITLE}</title><author>'
    '<name>Editor</name></author><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">'
    f"<p>{ABSTRACT}</p></div></content></entry></feed>",
    "a.nxml": f'<!DOCTYPE article SYSTEM "absent.dtd"><article><front><article-meta><title-group>'
    f"<article-title>{TITLE}</article-title></title-group><abstract><p>{ABSTRACT}</p></abstract>"
    "</article-meta></front></article>",
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("ending", "encoding", "line_end"), [("", "utf-8", "\r\n"), (".txt", "utf-16", "\r")]
)
def test_a_title_and_its_abstract_and_nothing_else(tmp_path, name, ending, encoding, line_end):
    content = FILES[name].replace("\r\n", "\n").replace("\n", line_end).encode(encoding)
    assert texts(save(tmp_path, name + ending, content)) == [f"{TITLE}\n\n{ABSTRACT}"]


@pytest.mark.parametrize("name", ["a.ris", "a.ciw", "a.bib", "a.srt", "a.po", "a.rss"])
def test_prose_under_an_exports_extension_is_refused(tmp_path, name):
    save(tmp_path, name, ABSTRACT)
    save(tmp_path, "good.txt", ABSTRACT)
    assert [source for source, _ in reading(tmp_path).set_aside] == [name]


@pytest.mark.parametrize(
    "text",
    ["PT scans help.\nTI is the index.", "@editor (see above), yes", "<article> is a tag.", "1\n2"],
)
def test_prose_is_not_taken_for_an_export(text):
    (record,) = formats.read(Content("a.txt", text.encode(), Options()))
    assert record.text == text


@pytest.mark.parametrize(
    "notice",
    [
        "Copyright © 2018 J. Example & Sons, Ltd.",
        "© The Author(s) 2020. Published by Example Press on behalf of the Dairy Society. "
        "All rights reserved. For permissions, please e-mail: rights@example.org.",
        "© 2021 by the authors. Licensee Example, Basel, Switzerland. This article is an open "
        "access article distributed under the terms and conditions of the CC BY license.",
        "Crown Copyright (c) 2011. Published by Example Ltd.",
        "Published by Example Inc.",
        "This article is protected by copyright. All rights reserved.",
        "(PsycINFO Database Record (c) 2019 APA, all rights reserved)",
        "(ABSTRACT TRUNCATED AT 250 WORDS)",
        "Graphical abstract: [Figure not available: see fulltext.]",
        "[ABSTRACT FROM AUTHOR] Copyright of Dairy is the property of Example and its content may "
        "not be copied. This abstract may be abridged. (Copyright applies to all Abstracts.)",
        "© 2015 Example SAS. Tous droits réservés.",
    ],
)
def test_a_notice_after_an_abstract(notice):
    (text,) = without_notices(pl.Series([f"{ABSTRACT} {notice}"]), pl.Series([True]))
    assert text.strip() == ABSTRACT


@pytest.mark.parametrize("notice", ["© 2019 Example B.V.", "© 2019 Example Ltd", "© 2019, Ex. "])
def test_a_notice_before_an_abstract(notice):
    (text,) = without_notices(pl.Series([notice + ABSTRACT]), pl.Series([True]))
    assert text.strip() == ABSTRACT


@pytest.mark.parametrize(
    "text",
    [
        "Copyright law protects recipes poorly. Copyright holders disagree.",
        "We saw (a) 12 farms and (b) 40 herds. (c) 2000 cows were milked.",
        "We used the Rind© scale. Published by a small press, it is little known.",
        "All rights reserved by the landlord pass to the heir.",
        f"Published by {'AB' * 40} long ago.",
        "Data were not available for two caves.",
    ],
)
def test_an_abstract_may_speak_of_such_things(text):
    assert without_notices(pl.Series([text]), pl.Series([True])).item() == text


def test_notices_leave_tables_but_not_whole_files(tmp_path):
    rows = [{"title": TITLE, "abstract": text} for text in (ABSTRACT + NOTICE, "No abstract.")]
    expected = [TITLE, f"{TITLE}\n\n{ABSTRACT}"]
    assert sorted(texts(save(tmp_path, "a.jsonl", as_jsonl(rows)))) == expected
    sheet = [list(rows[0]), *(list(row.values()) for row in rows)]
    assert sorted(texts(save(tmp_path, "a.xlsx", as_xlsx(first=sheet)))) == expected
    assert texts(save(tmp_path, "a.txt", ABSTRACT + NOTICE)) == [ABSTRACT + NOTICE]


def pubmed(abstract, more=""):
    return (
        '<PubmedArticleSet xmlns:m="http://www.w3.org/1998/Math/MathML"><PubmedArticle>'
        f"<MedlineCitation><PMID>1</PMID><Article><Abstract><AbstractText>{abstract}</AbstractText>"
        f"</Abstract>{more}</Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("2 × 10<sup>-3</sup> and 10<sup><i>9</i></sup>", "2 × 10⁻³ and 10⁹"),
        (
            "Ca<sup>2+</sup>, CD4<sup>+</sup>, CO<sub>2</sub>, cm<sup>2</sup>",
            "Ca2+, CD4+, CO2, cm2",
        ),
        ("in cheese<sup>12</sup> and milk", "in cheese and milk"),
        ("TNF-<m:math><m:mi>α</m:mi></m:math>", "TNF-α"),
        ("<m:math><m:msub> <m:mi>CO</m:mi> <m:mn>2</m:mn></m:msub></m:math> gas", "CO2 gas"),
        ("so <m:math><m:msub><m:mi>x</m:mi><m:mi>max</m:mi></m:msub></m:math> is", "so … is"),
        (
            "<m:math><m:mtext>salt loss</m:mtext><m:mo>=</m:mo><m:mi>k</m:mi></m:math>",
            "… salt loss …",
        ),
    ],
)
def test_raised_text_and_formulas(tmp_path, markup, text):
    assert texts(save(tmp_path, "a.xml", pubmed(markup))) == [text]


CITATIONS = {
    "a.xml": pubmed(
        "It ripens.",
        "<ArticleTitle>Cheese</ArticleTitle><Language>ger</Language>"
        "<VernacularTitle>Käse</VernacularTitle>"
        '<OtherAbstract Language="fre"><AbstractText>Il mûrit.</AbstractText></OtherAbstract>'
        '<OtherAbstract Language="ger"><AbstractText>Er reift.</AbstractText></OtherAbstract>'
        '<OtherAbstract Type="NASA"><AbstractText>It ages.</AbstractText></OtherAbstract>',
    ),
    "a.nbib": "PMID- 1\nTI  - Cheese\nAB  - It ripens.\nLA  - ger\nTT  - Käse\n"
    "OAB - Publisher: Il mûrit.\nOABL- fre\nOAB - Er reift.\nOABL- ger\nOAB - It ages.\n",
}


@pytest.mark.parametrize("name", CITATIONS)
def test_other_abstracts_and_titles_count_only_in_their_language(tmp_path, name):
    path = save(tmp_path, name, CITATIONS[name])
    assert texts(path)[0].split() == ["Cheese", "It", "ripens.", "It", "ages."]
    assert texts(path, language="de") == ["Käse\n\nEr reift."]
    assert texts(path, language="fr") == ["Il mûrit."]


ARTICLE = """<article xml:lang="en"><front><journal-meta><journal-title>Dairy</journal-title>
</journal-meta><article-meta><article-id pub-id-type="doi">10.1/x</article-id><title-group>
<article-title>Cheese</article-title><trans-title-group xml:lang="es"><trans-title>Queso
</trans-title></trans-title-group></title-group><aff>A college</aff><permissions>CC BY</permissions>
<abstract><p>It ripens.</p></abstract><trans-abstract xml:lang="es"><p>Madura.</p></trans-abstract>
</article-meta></front><body><sec><label>1</label><title>Caves</title><p>A <italic>washed</italic>
  rind [<xref ref-type="bibr">1</xref>&ndash;<xref ref-type="bibr">3</xref>] holds<fn><p>Mostly.</p>
</fn> salt<sup><xref ref-type="bibr">4</xref></sup> at <inline-formula><tex-math>\\pi</tex-math>
</inline-formula>.</p><disp-formula>x=y</disp-formula><code>int main</code><table-wrap><table><tr>
<td>goat</td><td>milk</td></tr></table></table-wrap></sec></body><back><ack><p>Thanks</p></ack>
<ref-list><ref>Editor 2001</ref></ref-list><app-group><app><p>Brine.</p></app></app-group><fn-group>
<fn fn-type="conflict"><p>None.</p></fn><fn><p>Or whey.</p></fn></fn-group></back>
<sub-article article-type="referee-report"><body><p>Reject.</p></body></sub-article></article>"""


def test_an_article_as_it_is_read(tmp_path):
    path = save(tmp_path, "a.xml", ARTICLE)
    (row,) = table(path).to_dicts()
    assert row["id"] == "10.1/x"
    assert row["text"].split("\n\n") == [
        *["Cheese", "It ripens.", "Caves", "A washed rind holds salt at ….", "Mostly."],
        *["goat", "milk", "Brine.", "Or whey."],
    ]
    assert [row["text"][span["start"] : span["end"]] for span in row["markup"]] == [
        "Caves",
        "washed",
    ]
    assert texts(path, language="es") == ["Queso\n\nMadura."]
    several = save(tmp_path, "b.xml", f"<pmc-articleset>{ARTICLE * 2}</pmc-articleset>")
    assert texts(several) == [row["text"]] * 2


@pytest.mark.parametrize("root", ["article", "inventory"])
def test_other_xml_is_refused_under_any_name(tmp_path, root):
    save(tmp_path, "a.txt", f'<?xml version="1.0"?><{root}><para>Rind</para></{root}>')
    save(tmp_path, "good.txt", ABSTRACT)
    ((_, reason),) = reading(tmp_path).set_aside
    assert f"<{root}>" in reason


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (
            r"Gruy{\`e}re, K\"{a}se, ni\~no, \c{c}a, na{\"\i}f, \v Ces",
            "Gruyère, Käse, niño, ça, naïf, Čes",
        ),
        (r"Stra\ss e, s{\o}d, {\AA}s, \oe uf", "Straße, sød, Ås, œuf"),
        (r"\emph{washed} {\it rind} of {DNA}~\cite{x} \& salt", "washed rind of DNA & salt"),
        (r"CO$_2$, $\beta$-casein, H\textsubscript{2}O, $a = b$", "CO2, β-casein, H2O, …"),
        ("5% cost $5 to $10, 3--4 well-aged", "5% cost $5 to $10, 3–4 well-aged"),
    ],
)
def test_latex_in_a_value(source, text):
    assert latex_text(source) == text


def test_one_bad_bibtex_entry_spoils_no_other(tmp_path):
    content = (
        '@string{c = "Cheese"}\n@book{a, title = c # { and #1} # " rind"}\n'
        "@book{b, title = {Never {closed},\n\n@book(c, title = {Whey})\n%@book{d, title = {Out}}\n"
    )
    path = save(tmp_path, "a.bib", content)
    assert sorted(texts(path)) == ["Cheese and #1 rind", "Whey"]
    assert len(reading(path).set_aside) == 1


def test_a_feeds_description_may_be_plain_text(tmp_path):
    feed = "<rss><channel><item><description>At p&lt;or=1 rinds &gt; 2 mm</description></item>"
    assert texts(save(tmp_path, "a.rss", feed + "</channel></rss>")) == ["At p<or=1 rinds > 2 mm"]


def test_a_cut_feed_is_reported(tmp_path):
    save(tmp_path, "a.rss", FILES["a.rss"].removesuffix("</channel></rss>"))
    ((_, reason),) = reading(tmp_path).set_aside
    assert "cut off" in reason


WORD = st.text("abéAB@=,0", min_size=1, max_size=8) | st.sampled_from(["TY", "AB", "ER", "PT"])
PHRASE = st.lists(WORD, min_size=1, max_size=20).map(" ".join)


@pytest.mark.parametrize(
    ("name", "write"), [("a.ris", ris), ("a.ciw", web_of_science), ("a.nbib", medline)]
)
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(PHRASE, PHRASE), min_size=1, max_size=4), st.sampled_from(["\n", "\r\n"]))
def test_entries_come_back_as_they_were_written(name, write, entries, line_end):
    content = write(entries).replace("\n", line_end)
    records = list(formats.read(Content(name, content.encode(), Options())))
    assert [(record.title, record.text) for record in records] == entries
    lines = content.splitlines()
    assert all(lines[record.line - 1].startswith(("AB ", "N2 ")) for record in records)
