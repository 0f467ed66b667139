"""Deciding which pages join the corpus, and with how much of their text."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import urlsplit

import polars as pl
from xxhash import xxh3_64_intdigest

from termloom.config.languages import NAMES, UNSPACED_NAMES
from termloom.text.detect import stop_word_shares, unspaced_language
from termloom.text.languages import UNSPACED_LETTER

KEPT = "kept"
# In Chinese and Japanese, each character counts as a word.
FEWEST_WORDS = 30
# A page needs this share of its language's stop words. Ordinary prose has about twice as many.
STOP_WORD_SHARE = 0.15
SHINGLE_WORDS, SKETCH_SIZE, DUPLICATE_SHARE = 5, 128, 0.7
# A paragraph on this many of a site's pages, and this share of them, belongs to its template.
TEMPLATE_PAGES, TEMPLATE_SHARE = 3, 0.3

_WORD = rf"{UNSPACED_LETTER}|[\w--{UNSPACED_LETTER}]+"


def filter_pages(
    urls: Sequence[str], texts: Sequence[str], earlier: int, language: str
) -> list[tuple[str, str]]:
    """Each new page's outcome (`KEPT`, or why it is left out) and the text to keep.

    The first `earlier` pages were kept in earlier rounds, and serve only for comparison.
    """
    column = pl.Series(texts, dtype=pl.String)
    outcomes, seen = [], _NearDuplicates()
    fits = in_language(column, language)
    for number, words in enumerate(column.str.to_lowercase().str.extract_all(_WORD)):
        if len(words) < FEWEST_WORDS:
            outcomes.append("too short")
        elif number >= earlier and not fits[number]:
            outcomes.append("another language")
        else:
            outcomes.append("a near-duplicate" if seen.is_duplicate(words.to_list()) else KEPT)
    kept = [number for number, outcome in enumerate(outcomes) if outcome == KEPT]
    own = _without_templates([urls[n] for n in kept], [texts[n] for n in kept])
    results = [(outcome, "") for outcome in outcomes]
    for number, text, words in zip(kept, own, own.str.count_matches(_WORD), strict=True):
        results[number] = (KEPT, text) if words >= FEWEST_WORDS else ("too short", "")
    return results[earlier:]


def in_language(texts: pl.Series, language: str) -> pl.Series:
    heads = texts.str.head(20_000)
    unspaced = unspaced_language(heads).fill_null("")
    if language in UNSPACED_NAMES:
        return unspaced == language
    shares = stop_word_shares(heads)
    best = shares.select(pl.max_horizontal(*NAMES)).to_series()
    if language not in NAMES:
        return (unspaced == "") & (best < 2 * STOP_WORD_SHARE)
    return (unspaced == "") & (shares[language] == best) & (best >= STOP_WORD_SHARE)


class _NearDuplicates:
    """A MinHash index (Broder 1997), so that a page is compared only with likely duplicates."""

    def __init__(self) -> None:
        self._texts_with: dict[int, list[int]] = defaultdict(list)
        self._sizes: list[int] = []

    def is_duplicate(self, words: list[str]) -> bool:
        """Whether a text much like this one has been seen. If not, this one is added."""
        runs = zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False)
        sketch = sorted({xxh3_64_intdigest(" ".join(run).encode()) for run in runs})[:SKETCH_SIZE]
        shared = Counter(text for value in sketch for text in self._texts_with[value])
        for text, count in shared.items():
            if count >= DUPLICATE_SHARE * max(len(sketch), self._sizes[text]):
                return True
        for value in sketch:
            self._texts_with[value].append(len(self._sizes))
        self._sizes.append(len(sketch))
        return False


def _without_templates(urls: Sequence[str], texts: Sequence[str]) -> pl.Series:
    sites = [urlsplit(url).netloc for url in urls]
    pages = [(site, text.split("\n\n")) for site, text in zip(sites, texts, strict=True)]
    uses = Counter((site, paragraph) for site, paragraphs in pages for paragraph in set(paragraphs))
    limit = {site: max(TEMPLATE_PAGES, TEMPLATE_SHARE * n) for site, n in Counter(sites).items()}
    own = [
        "\n\n".join(paragraph for paragraph in paragraphs if uses[site, paragraph] < limit[site])
        for site, paragraphs in pages
    ]
    return pl.Series(own, dtype=pl.String)
