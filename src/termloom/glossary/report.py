"""One page of terms and example sentences that needs no server and loads nothing."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha256
from html import escape

from termloom.glossary import Heading
from termloom.glossary.articles import Article
from termloom.glossary.found_definitions import FOUND_IN_TEXT

_STYLE = """
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; }
input { box-sizing: border-box; width: 100%; padding: .5rem; font: inherit; }
article { border-top: 1px solid #8884; padding: .6rem 0; content-visibility: auto; }
h2 { display: inline; margin-right: .5rem; font-size: 1.05rem; }
p, ul { margin: .25rem 0; }
small, cite { color: light-dark(#5b6472, #a3adbd); font-size: .85rem; font-style: normal; }
mark { background: #fc04; color: inherit; }
"""
_SCRIPT = """
const plain = (text) => text.normalize("NFKD").replace(/\\p{M}/gu, "").toLowerCase();
const terms = [...document.querySelectorAll("article")].map((a) => [a, plain(a.dataset.forms)]);
document.querySelector("input").addEventListener("input", ({ target }) => {
  const words = plain(target.value).split(/\\s+/);
  for (const [article, text] of terms) article.hidden = !words.every((w) => text.includes(w));
});
"""


def as_report(articles: Iterable[Article], heading: Heading, summary: str) -> Iterator[str]:
    script = b64encode(sha256(_SCRIPT.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script}'"
    title = escape(f"Terms of {heading.title}")
    yield (
        f'<!doctype html>\n<html lang="{heading.language}"><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="generator" content="Termloom">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title><style>{_STYLE}</style>\n"
        f"<h1>{title}</h1><p><small>{escape(summary)}</small></p>\n"
        '<p><input type="search" aria-label="Search" placeholder="Search the terms"></p>\n'
    )
    yield from map(_article, articles)
    yield f"<script>{_SCRIPT}</script></html>\n"


def _article(article: Article) -> str:
    headword, *others = forms = [escape(variant.text) for variant in article.entry.variants]
    facts = [f"{article.frequency:,} {'use' if article.frequency == 1 else 'uses'}"]
    facts += [f"also {', '.join(others)}"] if others else []
    examples = "".join(
        f"<li>{escape(example.before)}<mark>{escape(example.match)}</mark>{escape(example.after)} "
        f"<cite>{escape(example.source)}</cite></li>"
        for example in article.contexts
    )
    if found := article.found_definition:
        quoted = f"<q>{escape(found.text)}</q> <cite>{escape(found.citation)}</cite>"
        examples = f"<li><small>{FOUND_IN_TEXT}</small>{quoted}</li>{examples}"
    rank = f"{article.rank}." if article.rank else ""
    return (
        f'<article data-forms="{" ".join(forms)}"><small>{rank}</small> '
        f"<h2>{headword}</h2> <small>{' · '.join(facts)}</small><ul>{examples}</ul></article>\n"
    )
