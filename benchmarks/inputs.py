"""The same abstracts saved in each format that Termloom reads, and text in each language."""

import gzip
import json
import re
import shutil
from html import escape
from itertools import cycle
from textwrap import fill, wrap
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

from benchmarks.harness import write_jsonl
from termloom.sources.columns import words_in

# Where a file is one document, it holds this many abstracts.
FILE_ABSTRACTS = 20
TREEBANKS = {"en": "English", "de": "German", "es": "Spanish", "fr": "French", "nl": "Dutch"}
UNSPACED = {"ja": "ja/general_wikipedia.jsonl.gz", "zh": "zh/hotel_reviews.jsonl.gz"}
_PUBMED = (
    "<PubmedArticle><MedlineCitation><PMID>{}</PMID><Article><ArticleTitle>{}</ArticleTitle>"
    "<Abstract><AbstractText>{}</AbstractText></Abstract></Article></MedlineCitation>"
    "</PubmedArticle>\n"
)
_UNIT = '<tu><tuv xml:lang="en"><seg>{1}\n\n{2}</seg></tuv></tu>\n'
_XLIFF_UNIT = '<trans-unit id="{0}"><source>{1}\n\n{2}</source></trans-unit>\n'
_ITEM = "<item><title>{1}</title><description>{2}</description></item>\n"
_RIS = "TY  - JOUR\nID  - {}\nTI  - {}\nAB  - {}\nER  - \n\n"
_WEB_OF_SCIENCE = "PT J\nUT {}\nTI {}\nAB {}\nER\n\n"
_BIBTEX = "@article{{a{},\n  title = {{{}}},\n  abstract = {{{}}}\n}}\n\n"


def in_every_format(rows, folder):
    """Each format's file or folder, JSON Lines first."""
    table = pl.DataFrame(rows).with_columns(id=pl.int_range(1, len(rows) + 1).cast(pl.String))
    paths = {}
    for ending, write in _TABLES.items():
        write(table, paths.setdefault(ending, folder / f"abstracts.{ending}"))
    for ending, write in _DOCUMENTS.items():
        paths.setdefault(ending, folder / ending).mkdir()
        for number, part in enumerate(table.select("title", "text").iter_slices(FILE_ABSTRACTS)):
            paragraphs = [text for row in part.rows() for text in row if text]
            write(paragraphs, folder / ending / f"{number}.{ending}")
    return paths | {"zip": folder / shutil.make_archive(folder / "texts", "zip", paths["txt"])}


def in_language(data, code, words, path):
    """So many words, from the start again when they run out. Two Han or kana count as a word."""
    if code in UNSPACED:
        texts = [json.loads(line)["text"] for line in _unpacked(data / UNSPACED[code]).splitlines()]
    else:
        files = sorted(data.glob(f"ud/{TREEBANKS[code]}-*/*.gz"))
        texts = re.findall(r"(?m)^# text = (.+)", "".join(map(_unpacked, files)))
    rows = []
    for text in cycle(texts):
        rows.append({"text": text})
        if (words := words - words_in(text)) <= 0:
            break
    return write_jsonl(rows, path)


def _unpacked(path):
    return gzip.decompress(path.read_bytes()).decode()


def _text(render):
    return lambda content, path: path.write_text(render(content), "utf-8")


def _xml(root, entry, table):
    entries = (entry.format(*map(escape, row)) for row in table.rows())
    return f"<{root}>{''.join(entries)}</{root}>"


def _entries(entry, table):
    """Braces are taken out, as one without its pair would end a BibTeX entry."""
    rows = ([" ".join(re.sub("[{}]", "", text).split()) for text in row] for row in table.rows())
    return "".join(entry.format(*row) for row in rows)


def _po(table):
    """A message for each sentence, as a catalogue's are short."""
    texts = (text for row in table.select("title", "text").rows() for text in row)
    sentences = (part for text in texts for part in re.split(r"(?<=\.)\s+", text) if part)
    return "".join(f'msgid {json.dumps(s, ensure_ascii=False)}\nmsgstr ""\n\n' for s in sentences)


def _jats(paragraphs):
    body = "".join(f"<p>{escape(text)}</p>\n" for text in paragraphs)
    return f"<article><body>{body}</body></article>"


def _cues(paragraphs, point):
    def time(seconds):
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{point}000"

    cues = (cue for paragraph in paragraphs for cue in wrap(paragraph, 80))
    return "".join(
        f"{n + 1}\n{time(4 * n)} --> {time(4 * n + 4)}\n" + "\n".join(wrap(cue, 42)) + "\n\n"
        for n, cue in enumerate(cues)
    )


def _medline(table):
    def field(tag, text):
        return f"{tag:4}- " + "\n      ".join(wrap(text, 80)) + "\n"

    return "\n".join("".join(map(field, ("PMID", "TI", "AB"), row)) for row in table.rows())


def _conllu(table):
    from termloom.text.languages import find_language
    from termloom.text.taggers import choose_tagger
    from termloom.text.tags import UPOS
    from termloom.text.tokeniser import tokenise

    texts = table["title"] + "\n\n" + table["text"]
    tokens = tokenise(texts, find_language("en"))
    tags = choose_tagger(None, "en").tag(tokens, texts, texts.clear(len(texts)))
    columns = (tokens.row, tokens.opens, tokens.start, tokens.end, tags)
    lines, strings, previous, number = [], texts.to_list(), None, 0
    for row, opens, start, end, tag in zip(*(column.tolist() for column in columns), strict=True):
        lines += [""] * opens + ["# newdoc"] * (row != previous)
        previous, number, text = row, 1 if opens else number + 1, strings[row]
        gap = "SpaceAfter=No" if text[end : end + 1].strip() else "_"
        lines.append("\t".join([str(number), text[start:end], "_", UPOS[tag], *"_____", gap]))
    return "\n".join(lines[1:]) + "\n\n"


def _docx(paragraphs, path):
    from docx import Document

    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)


def _zip(parts, path):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, xml in parts.items():
            archive.writestr(name, xml)


def _html(paragraphs):
    return "".join(f"<p>{escape(text)}</p>\n" for text in paragraphs)


def _latex(paragraphs):
    body = re.sub(r"[%&$#_{}]", r"\\\g<0>", "\n\n".join(map(fill, paragraphs)))
    return f"\\documentclass{{article}}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def _epub(paragraphs, path):
    item = '<item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>'
    parts = {
        "META-INF/container.xml": '<container><rootfile full-path="a.opf"/></container>',
        "a.opf": f'<package>{item}<itemref idref="a"/></package>',
        "a.xhtml": _html(paragraphs),
    }
    _zip(parts, path)


def _pptx(paragraphs, path):
    """A slide for each paragraph, with only the parts that hold text."""
    numbers = range(len(paragraphs))
    slides = "".join(f'<sldId r:id="{n}"/>' for n in numbers)
    links = "".join(f'<Relationship Id="{n}" Target="slides/{n}.xml"/>' for n in numbers)
    parts = {
        "ppt/presentation.xml": f'<presentation xmlns:r="/relationships">{slides}</presentation>',
        "ppt/_rels/presentation.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    slide = "<sld><spTree><sp><txBody><p><r><t>{}</t></r></p></txBody></sp></spTree></sld>"
    _zip(
        parts | {f"ppt/slides/{n}.xml": slide.format(escape(paragraphs[n])) for n in numbers}, path
    )


def _odt(paragraphs, path):
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    _zip(
        {"content.xml": f"<document-content><body><text>{body}</text></body></document-content>"},
        path,
    )


def _rtf(paragraphs):
    def escaped(text):
        return re.sub(r"[\\{}]|[^ -~]", lambda found: f"\\u{ord(found[0])}?", text)

    return "{\\rtf1\\ansi " + "".join(f"\\pard {escaped(text)}\\par\n" for text in paragraphs) + "}"


def _pdf(paragraphs, path):
    from fpdf import FPDF

    document = FPDF()
    document.set_font("Helvetica", size=10)
    lines = [line for paragraph in paragraphs for line in [*wrap(paragraph, 100), ""]]
    for number, line in enumerate(lines):
        if number % 50 == 0:
            document.add_page()
        document.text(
            15, 25 + 5 * (number % 50), line.encode("latin-1", "ignore").decode("latin-1")
        )
    document.output(path)


_TABLES = {
    "jsonl": pl.DataFrame.write_ndjson,
    "json": pl.DataFrame.write_json,
    "jsonl.gz": lambda table, path: path.write_bytes(gzip.compress(table.write_ndjson().encode())),
    "csv": pl.DataFrame.write_csv,
    "tsv": lambda table, path: table.write_csv(path, separator="\t"),
    "xlsx": pl.DataFrame.write_excel,
    "parquet": pl.DataFrame.write_parquet,
    "xml": _text(lambda table: _xml("PubmedArticleSet", _PUBMED, table)),
    "tmx": _text(lambda table: _xml("tmx", _UNIT, table)),
    "xlf": _text(lambda table: _xml("xliff", _XLIFF_UNIT, table)),
    "po": _text(_po),
    "rss": _text(lambda table: f"<rss>{_xml('channel', _ITEM, table)}</rss>"),
    "ris": _text(lambda table: _entries(_RIS, table)),
    "ciw": _text(lambda table: _entries(_WEB_OF_SCIENCE, table)),
    "bib": _text(lambda table: _entries(_BIBTEX, table)),
    "nbib": _text(_medline),
    "conllu": _text(_conllu),
}
_DOCUMENTS = {
    "txt": _text("\n\n".join),
    "md": _text("\n\n".join),
    "rst": _text(lambda paragraphs: "\n\n".join(map(fill, paragraphs))),
    "tex": _text(_latex),
    "html": _text(_html),
    "epub": _epub,
    "nxml": _text(_jats),
    "srt": _text(lambda paragraphs: _cues(paragraphs, ",")),
    "vtt": _text(lambda paragraphs: "WEBVTT\n\n" + _cues(paragraphs, ".")),
    "docx": _docx,
    "pptx": _pptx,
    "odt": _odt,
    "rtf": _text(_rtf),
    "pdf": _pdf,
}
