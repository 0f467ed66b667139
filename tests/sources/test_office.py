"""Word, PowerPoint, OpenDocument and RTF files, read as a person sees them."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from termloom.config.options import Options
from termloom.sources import formats
from termloom.sources.markup import Markup
from termloom.sources.records import Content
from tests.saved_files import as_docx, as_xlsx, as_zip, markup_of, pages_of, reading, save, texts

PREFIXES = ("w", "m", "a", "p", "o", "mc", "text", "style", "fo", "draw", "table", "office")
NAMESPACES = 'xmlns:r="urn:/relationships" ' + " ".join(f'xmlns:{x}="urn:{x}"' for x in PREFIXES)


def xml(root, body):
    return f"<{root} {NAMESPACES}>{body}</{root}>"


def links(**targets):
    entries = (
        f'<Relationship Id="{name}" Type="urn:/{kind}" Target="{target}"/>'
        for name, (kind, target) in targets.items()
    )
    return xml("Relationships", "".join(entries))


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*runs, properties=""):
    inner = "".join(piece if piece.startswith("<") else run(piece) for piece in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inner}</w:p>"


def field(instruction):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"/><w:instrText>{instruction}</w:instrText>'
        '<w:fldChar w:fldCharType="separate"/></w:r>'
    )


def word(body, parts=None):
    return as_zip(
        {"word/document.xml": xml("w:document", body), "word/styles.xml": STYLES, **(parts or {})}
    )


def drawn(text, properties=""):
    return f"<a:p><a:r>{properties}<a:t>{text}</a:t></a:r></a:p>"


def shape(text, kind="body", hidden=0):
    return (
        f'<p:sp><p:nvSpPr><p:cNvPr hidden="{hidden}"/><p:nvPr><p:ph type="{kind}"/></p:nvPr>'
        f"</p:nvSpPr><p:txBody>{text if text.startswith('<') else drawn(text)}</p:txBody></p:sp>"
    )


def opendocument(body, styles=""):
    inner = f"<office:styles>{styles}</office:styles><office:body>{body}</office:body>"
    mimetype = "application/vnd.oasis.opendocument.text"
    with ZipFile(data := BytesIO(), "w") as archive:
        archive.writestr("mimetype", mimetype)
        archive.writestr("content.xml", xml("office:document-content", inner))
    return data.getvalue()


def paragraphs(path):
    return texts(path)[0].split("\n\n")


STYLES = xml(
    "w:styles",
    '<w:style w:styleId="TM2"><w:name w:val="toc 2"/></w:style>'
    '<w:style w:styleId="Titre1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="Term"><w:name w:val="Defined Term"/></w:style>'
    '<w:style w:styleId="Secret"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Memo"><w:basedOn w:val="Secret"/></w:style>'
    '<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>'
    '<w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>',
)
END = '<w:r><w:fldChar w:fldCharType="end"/></w:r>'
BREAK = "<w:r><w:lastRenderedPageBreak/></w:r>"
COURIER = '<w:rFonts w:ascii="Courier New"/>'
PROMPT = f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Pick')}</w:sdt>"
WORD = {
    "symbols": (
        paragraph(
            "IFN-",
            run("g", '<w:rStyle w:val="Greek"/>'),
            " and NF-",
            '<w:r><w:sym w:font="Symbol" w:char="006B"/></w:r>',
            "B",
        ),
        ["IFN-γ and NF-κB"],
    ),
    "hidden by a style": (
        paragraph(
            "Memo", run("Shown", '<w:vanish w:val="0"/>'), properties='<w:pStyle w:val="Memo"/>'
        ),
        ["Shown"],
    ),
    "a style based on itself": (paragraph("Silt", properties='<w:pStyle w:val="Loop"/>'), ["Silt"]),
    "a prompt in a sentence": (paragraph("The drain", PROMPT, "cover"), ["The drain … cover"]),
    "formulas": (
        paragraph(
            "TGF-",
            "<m:oMath><m:t>β</m:t></m:oMath>",
            " level",
            "<m:oMath><m:t>xy</m:t></m:oMath>",
            "rose",
        )
        + paragraph("<m:oMathPara><m:oMath><m:t>mass</m:t></m:oMath></m:oMathPara>"),
        ["TGF-β level … rose"],
    ),
    "contents by style": (
        paragraph("Silt 3", properties='<w:pStyle w:val="TM2"/>') + paragraph("Silt"),
        ["Silt"],
    ),
    "contents by field": (
        paragraph(field(" TOC \\o "), "Silt", field("PAGEREF a"), "3", END)
        + paragraph("Sand 4", END)
        + paragraph("See ", field("REF a"), "Silt", END),
        ["See Silt"],
    ),
    "a drop cap in the margin": (
        paragraph("S", properties='<w:framePr w:dropCap="margin"/>') + paragraph("luice gate"),
        ["Sluice gate"],
    ),
    "moved marks and deleted rows": (
        paragraph("A sluice ", properties="<w:rPr><w:moveFrom/></w:rPr>")
        + paragraph(f"<w:del>{run('old')}</w:del>", properties="<w:rPr><w:del/></w:rPr>")
        + paragraph("gate")
        + f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('gone')}</w:tc></w:tr>",
        ["A sluice gate"],
    ),
    "code blocks": (
        paragraph("Call it so:")
        + paragraph(run("const char *name = read_name();", COURIER))
        + paragraph("exit(main);", properties='<w:pStyle w:val="SourceCode"/>'),
        ["Call it so:"],
    ),
    "typewritten": (paragraph(run("The gate is shut.", COURIER)), ["The gate is shut."]),
}


@pytest.mark.parametrize("name", WORD)
def test_word_reads_as_it_is_shown(tmp_path, name):
    body, expected = WORD[name]
    assert paragraphs(save(tmp_path, "a.docx", word(body))) == expected


def test_word_keeps_markup_and_pages(tmp_path):
    cells = "".join(
        f"<w:tc>{paragraph(a, BREAK, b)}</w:tc>" for a, b in [("up ", "down"), ("in ", "out")]
    )
    body = (
        paragraph("Drains", properties='<w:pStyle w:val="Titre1"/>')
        + paragraph(
            "A ",
            run("silt ", "<w:i/>"),
            run("trap", "<w:i/>"),
            " or ",
            run("sump", '<w:rStyle w:val="Term"/>'),
        )
        + paragraph("Then you run ", run("flush", COURIER), '<w:r><w:br w:type="page"/></w:r>')
        + paragraph(BREAK, "Gates", '<w:r><w:footnoteReference w:id="2"/></w:r>', " shut")
        + f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>"
        + paragraph("Last")
    )
    notes = xml("w:footnotes", f'<w:footnote w:id="2">{paragraph("Oak")}</w:footnote>')
    path = save(tmp_path, "a.docx", word(body, {"word/footnotes.xml": notes}))
    assert markup_of(path) == {
        "Drains": Markup.HEADING,
        "silt trap": Markup.EMPHASIS,
        "sump": Markup.DEFINED_TERM,
        "flush": Markup.CODE,
    }
    assert pages_of(path, "flush", "Gates shut", "Oak", "down", "in out", "Last") == [
        1,
        2,
        2,
        3,
        2,
        3,
    ]


def test_word_has_no_pages_where_it_records_too_few_breaks(tmp_path):
    body = paragraph("Cover", '<w:r><w:br w:type="page"/></w:r>') + paragraph(
        "Silt settles. " * 900
    )
    assert pages_of(save(tmp_path, "a.docx", word(body)), "Silt") == [None]


def test_word_reads_each_embedded_part_once_and_reports_what_it_cannot(tmp_path):
    web = "Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\nlevel ga=\nuge"
    parts = {
        "word/_rels/document.xml.rels": links(
            a=("aFChunk", "/chunk.mht"),
            b=("aFChunk", "b.rtf"),
            c=("package", "embeddings/c.docx"),
            d=("package", "embeddings/d.xlsx"),
            e=("diagramData", "diagrams/e.xml"),
            f=("oleObject", "embeddings/f.doc"),
        ),
        "chunk.mht": web,
        "word/b.rtf": r"{\rtf1 sluice gate}",
        "word/embeddings/c.docx": as_docx(["silt trap"]),
        "word/embeddings/d.xlsx": as_xlsx(one=[["storm drain", 4]]),
        "word/diagrams/e.xml": xml("dataModel", drawn("flood plan")),
        "word/embeddings/f.doc": b"\xd0\xcf\x11\xe0",
    }
    body = "".join(f'<w:altChunk r:id="{name}"/>' for name in "aab") + paragraph(
        *(f'<o:OLEObject r:id="{name}"/>' for name in "cdf"), '<relIds r:dm="e"/>'
    )
    path = save(tmp_path, "a.docx", word(body, parts))
    assert paragraphs(path) == [
        "level gauge",
        "sluice gate",
        "silt trap",
        "storm drain",
        "flood plan",
    ]
    assert "f.doc is left out" in str(reading(path).set_aside)


def test_documents_inside_documents_stop_at_the_limit(tmp_path):
    data = as_docx(["innermost"])
    for _ in range(4):
        parts = {
            "word/_rels/document.xml.rels": links(a=("aFChunk", "a.docx")),
            "word/a.docx": data,
        }
        data = word(paragraph("outer") + '<w:altChunk r:id="a"/>', parts)
    path = save(tmp_path, "a.docx", data)
    assert paragraphs(path) == ["outer"] * 4
    assert "nested in 4" in str(reading(path).set_aside)


def test_slides_are_pages_in_the_order_shown(tmp_path):
    table = f'<a:tr><a:tc>{drawn("silt")}</a:tc><a:tc hMerge="1">{drawn("covered")}</a:tc></a:tr>'
    greek = drawn("TNF-\uf061 assay", '<a:rPr b="0"><a:sym typeface="Symbol"/></a:rPr>')
    code = drawn("x = flush(y);", '<a:rPr><a:latin typeface="Consolas"/></a:rPr>')
    parts = {
        "ppt/presentation.xml": xml(
            "p:presentation", '<p:sldId id="7" r:id="b"/><p:sldId id="8" r:id="a"/>'
        ),
        "ppt/_rels/presentation.xml.rels": links(
            a=("slide", "slides/1.xml"), b=("slide", "slides/2.xml")
        ),
        "ppt/slides/2.xml": xml(
            "p:sld",
            shape("Drains", "title")
            + shape("Company", "ftr")
            + shape("draft", hidden=1)
            + f"<p:grpSp>{shape(greek + code)}</p:grpSp>",
        ),
        "ppt/slides/1.xml": xml(
            "p:sld", f'<p:graphicFrame>{table}<relIds r:dm="d"/></p:graphicFrame>'
        ),
        "ppt/slides/_rels/1.xml.rels": links(
            d=("diagramData", "../d.xml"), n=("notesSlide", "../n.xml")
        ),
        "ppt/d.xml": xml("dataModel", drawn("flood plan")),
        "ppt/n.xml": xml("p:notes", shape("Speak slowly") + shape("2", "sldNum")),
    }
    path = save(tmp_path, "a.pptx", as_zip(parts))
    assert paragraphs(path) == ["Drains", "TNF-α assay", "silt", "flood plan", "Speak slowly"]
    assert pages_of(path, "assay", "silt", "Speak") == [1, 2, 2]
    assert markup_of(path) == {"Drains": Markup.HEADING}
    assert texts(save(tmp_path, "unnamed", as_zip(parts))) == texts(path)


def test_opendocument_text(tmp_path):
    styles = "".join(
        f'<style:style style:name="{name}" style:family="text">'
        f"<style:text-properties {setting}/></style:style>"
        for name, setting in [("T1", 'fo:font-style="italic"'), ("T2", 'text:display="none"')]
    )
    body = (
        "<text:tracked-changes><text:p>deleted</text:p></text:tracked-changes>"
        "<text:table-of-content><text:p>Drains 1</text:p></text:table-of-content>"
        "<text:h>Drains</text:h>"
        '<text:p>The<text:s/><text:span text:style-name="T1">silt trap</text:span>'
        "<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>Oak</text:p>"
        "</text:note-body></text:note>"
        "<office:annotation><text:p>comment</text:p></office:annotation>"
        ' is <text:span text:style-name="T2">never </text:span>'
        "<text:soft-page-break/>full.</text:p>"
        '<text:p text:style-name="Preformatted_20_Text">x = 1;</text:p>'
        "<table:table-cell><text:p>gate</text:p></table:table-cell>"
    )
    path = save(tmp_path, "a.odt", opendocument(body, styles))
    assert paragraphs(path) == ["Drains", "The silt trap is full.", "Oak", "gate"]
    assert markup_of(path) == {"Drains": Markup.HEADING, "silt trap": Markup.EMPHASIS}
    assert pages_of(path, "silt", "full") == [1, 2]
    assert texts(save(tmp_path, "unnamed", path.read_bytes())) == texts(path)


def test_opendocument_slides(tmp_path):
    def frame(kind, text):
        return f'<draw:frame p:class="{kind}"><text:p>{text}</text:p></draw:frame>'

    slides = [frame("title", "Drains") + frame("footer", "Company"), frame("notes", "Speak slowly")]
    path = save(
        tmp_path, "a.odp", opendocument("".join(f"<draw:page>{x}</draw:page>" for x in slides))
    )
    assert paragraphs(path) == ["Drains", "Speak slowly"]
    assert pages_of(path, "Drains", "Speak") == [1, 2]


RTF_HEAD = (
    r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0{\*\panose 0202}Times;}"
    r"{\f1\fcharset2 Symbol;}"
    r"{\f2\fcharset128 Mincho;}{\f3\fcharset204 Arial;}{\f4\fmodern Courier New;}}"
    r"{\colortbl;\red0;}"
    r"{\stylesheet{Normal;}{\s1\b heading 1;}{\s2 toc 1;}{\*\cs9 Strong;}}{\info{\title Draft}}"
)
RTF = {
    r"W\'e4rme\-pumpe \u8220\'93x\u8221? {\uc0\u-10187\u-9216 }": ["Wärmepumpe “x” 𝐀"],
    r"{\f2 \'83\'7c\'83\'93\'83v} {\f3 \'ed\'e0\'f1\'ee\'f1}": ["ポンプ насос"],
    r'TNF-{\f1 a} IL-1{\field{\*\fldinst SYMBOL 98 \\f "Symbol"}{\fldrslt}}': ["TNF-α IL-1β"],
    r"{\header Company\par}The {\v secret }{\deleted old \par}gate": ["The gate"],
    r"A silt{\*\footnote Oak\par} trap{\shp{\*\shpinst{\sp{\sn a}}{\shptxt Box}}{\shprslt Box}}": [
        "A silt trap",
        "Oak",
        "Box",
    ],
    r'{\field{\*\fldinst HYPERLINK "x.html"}{\fldrslt silt}}\cell trap\cell\row': ["silt", "trap"],
    r"\pard\s2 Gates 3\par\pard Call it so:\par{\f4 x = f(y);\par}": ["Call it so:"],
    "he\r\nat{\\pict\\bin3 }}}} pump \\{a\\}\\\nNext": ["heat pump {a}", "Next"],
}


@pytest.mark.parametrize("body", RTF)
def test_rtf_reads_as_it_is_shown(tmp_path, body):
    path = save(tmp_path, "a.rtf", f"{RTF_HEAD}{body}}}".encode())
    assert paragraphs(path) == RTF[body]
    assert not reading(path).set_aside


def test_rtf_keeps_markup_and_pages_and_reports_a_cut(tmp_path):
    path = save(tmp_path, "a.rtf", RTF_HEAD + r"\s1 Drains\par\pard A \i silt trap\i0 .\page Gates")
    assert markup_of(path) == {"Drains": Markup.HEADING, "silt trap": Markup.EMPHASIS}
    assert pages_of(path, "silt", "Gates") == [1, 2]
    assert "cut short" in str(reading(path).set_aside)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "{",
                "}",
                "x",
                r"\'e",
                r"\'83",
                *(
                    rf"\{word} "
                    for word in [
                        "*",
                        "footnote",
                        "u-9",
                        "uc9",
                        "bin2",
                        "f2",
                        "par",
                        "fonttbl",
                        "fldrslt",
                        "v",
                        "s1",
                    ]
                ),
            ]
        )
    )
)
def test_any_rtf_gives_text_and_no_error(tokens):
    content = Content("a.rtf", (RTF_HEAD + "".join(tokens)).encode(), Options())
    assert next(formats.read(content)).fault is None


REFUSED = {
    "deep.docx": (word("<w:sdt>" * 300 + "</w:sdt>" * 300), "nested over 200"),
    "deep.rtf": (r"{\rtf1" + "{" * 300, "nested over 200"),
    "locked.odt": (as_zip({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), "password"),
    "word.pptx": (as_docx(["silt"]), "not a PowerPoint file"),
    "word.odt": (as_docx(["silt"]), "not an OpenDocument file"),
    "text.rtf": ("silt", "not RTF"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_file_that_cannot_be_read_is_set_aside_with_its_reason(tmp_path, name):
    content, reason = REFUSED[name]
    save(tmp_path, "good.txt", "silt")
    save(tmp_path, name, content)
    assert reason in str(reading(tmp_path).set_aside)
