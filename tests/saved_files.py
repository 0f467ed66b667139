"""One text saved in every format, and a short way to read files back."""

import csv
import gzip
import io
import json
import textwrap
import zipfile
from urllib.parse import quote

import polars as pl

from termloom.config.options import Options
from termloom.engines.local import LocalEngine
from termloom.sources import read_documents, with_distinct_ids
from termloom.sources.places import place_of

PARAGRAPHS = [
    "Heat pump design",
    "The café owner replaced the old heat pump in the cellar, because the compressor of the gas "
    "boiler had failed twice in one winter. An oil-cooled motor drives the new one.",
    "A naïve installer may forget the air filter; the pressure gauge then shows a slow fall, and "
    "the expansion valve freezes within a week.",
]
TEXT = "\n\n".join(PARAGRAPHS)


def reading(*paths, engine=None, **settings):
    return read_documents(list(map(str, paths)), Options.parse(settings), engine or LocalEngine())


def table(*paths, engine=None, **settings):
    engine = engine or LocalEngine()
    rows = engine.collect(with_distinct_ids(reading(*paths, engine=engine, **settings).documents))
    return rows.sort("source", "id", "category", "part")


def texts(*paths, **settings):
    return table(*paths, **settings)["text"].to_list()


def markup_of(path):
    """The marked stretches of a file of one passage, each with its markup."""
    (row,) = table(path).to_dicts()
    return {row["text"][s["start"] : s["end"]]: s["kind"] for s in row["markup"] or []}


def pages_of(path, *words):
    (row,) = table(path).to_dicts()
    return [place_of(row, row["text"].index(word))[0] for word in words]


def marks(path):
    """The marked words of the first passage, each with its kind."""
    row = table(path).row(0, named=True)
    return [(row["text"][mark["start"] : mark["end"]], mark["kind"]) for mark in row["markup"]]


def line_of(path, words):
    row = table(path).row(0, named=True)
    return place_of(row, row["text"].index(words)).line


def save(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_jsonl(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def as_zip(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def as_epub(chapters, more=None):
    """A chapter that is None is listed, but missing."""
    items = "".join(
        f'<item id="c{number}" href="text/{quote(name)}" media-type="application/xhtml+xml"/>'
        for number, name in enumerate(chapters)
    )
    spine = "".join(f'<itemref idref="c{number}"/>' for number in range(len(chapters)))
    return as_zip(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="OPS/a.opf"/></container>',
            "OPS/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **{f"OPS/text/{name}": chapters[name] for name in sorted(chapters) if chapters[name]},
            **(more or {}),
        }
    )


def as_xlsx(**sheets):
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return data.getvalue()


def as_docx(paragraphs):
    import docx

    document, data = docx.Document(), io.BytesIO()
    document.sections[0].header.paragraphs[0].text = "Company letterhead"
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(data)
    return data.getvalue()


def as_pdf(paragraphs, header=None, password=None, cells=()):
    from fpdf import FPDF

    class Pages(FPDF):
        def header(self):
            if header:
                self.cell(text=header)
                self.ln(15)

        def footer(self):
            self.set_y(-15)
            if paragraphs:
                self.cell(text=f"Page {self.page_no()}")

    document = Pages()
    document.set_font("Helvetica", size=11)
    if password:
        document.set_encryption(password, password)
    document.add_page()
    for paragraph in paragraphs:
        document.multi_cell(0, 5, paragraph, new_x="LEFT")
        document.ln(4)
    for row in cells:
        for cell in row:
            document.cell(60, 5, cell)
        document.ln(5)
    return bytes(document.output())


def as_parquet(rows):
    data = io.BytesIO()
    pl.DataFrame(rows).write_parquet(data)
    return data.getvalue()


def pubmed_article(pmid, title, sections):
    abstract = "".join(f'<AbstractText Label="PART">{text}</AbstractText>' for text in sections)
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{pmid}</PMID><Article>'
        f"<ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract>"
        "</Article></MedlineCitation></PubmedArticle>"
    )


def every_format():
    title, *body = PARAGRAPHS
    row = {"id": "7", "title": title, "text": "\n\n".join(body)}
    grid = [list(row), list(row.values())]
    wrapped = [textwrap.fill(paragraph, 40, break_on_hyphens=False) for paragraph in PARAGRAPHS]
    labelled = textwrap.wrap(f"AIMS: {body[0]} RESULTS: {body[1]}", 60)
    return {
        "a.txt": TEXT,
        "wrapped.TXT": "\n".join(wrapped[:2]) + "\n\n" + wrapped[2],
        "a.md": f"---\nlayout: post\n---\n# {title}\n"
        + "\n\n".join(wrapped[1:]).replace("cellar", "[**cellar**](deep/link.html)")
        + "\n\n```\nshell code\n```\n",
        "a.html": f"<title>Site</title><nav>Home</nav><h1>{title}</h1><script>var x</script>"
        + "".join(f"<p>{p}".replace("cellar", "<b>cel</b>lar") for p in wrapped[1:])
        + "<footer>Legal notice</footer>",
        "a.pdf": as_pdf(PARAGRAPHS),
        "a.docx": as_docx(PARAGRAPHS),
        "a.csv": as_csv(grid),
        "headerless.tsv": as_csv(grid[1:], "\t"),
        "a.xlsx": as_xlsx(first=grid),
        "a.json": json.dumps([row], indent=1),
        "a.jsonl": as_jsonl([row]),
        "a.parquet": as_parquet([row]),
        "a.tmx": '<tmx version="1.4"><body><tu><tuv xml:lang="de"><seg>Pumpe</seg></tuv>'
        f'<tuv xml:lang="EN-GB"><seg><bpt i="1">&lt;b></bpt>{TEXT}</seg></tuv></tu></body></tmx>',
        "a.xml": f"<PubmedArticleSet>{pubmed_article(7, title, body)}</PubmedArticleSet>",
        "a.nbib": f"PMID- 7\nTI  - {title}\nAB  - " + "\n      ".join(labelled) + "\nAU  - Ab C\n",
        "a.txt.gz": gzip.compress(TEXT.encode()),
        "a.zip": as_zip({"in/a.docx": as_docx(PARAGRAPHS), "__MACOSX/in/._a.docx": b"\0\5"}),
    }
