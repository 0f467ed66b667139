"""All the PMIDs that match a query, however many there are."""

from collections.abc import Sequence
from datetime import date, timedelta
from xml.etree.ElementTree import Element

from termloom.errors import TermloomError, UnavailableError
from termloom.sources.pubmed.eutils import Client

# ESearch lists no record of PubMed past this one, whatever the paging.
CAP = 9_999
MOST_RECORDS = 5_000_000
# Every record has one date of entry. A day of bulk loading is split again, by publication date.
DATE_TYPES = ("edat", "pdat")
EARLIEST = date(1700, 1, 1)

Span = tuple[date, date]


def matching_ids(client: Client, query: str) -> set[str]:
    count, ids = _search(client, query, {}, check=True)
    if count > MOST_RECORDS:
        raise TermloomError(
            f"the PubMed query matches {count:,} records, over the limit of {MOST_RECORDS:,}; "
            "narrow it, or read PubMed's baseline files as a source"
        )
    if count > CAP:
        ids = _split(client, query, _all_time(), DATE_TYPES)
    if len(ids) < count:
        raise UnavailableError(f"PubMed listed {len(ids):,} of {count:,} records; refresh again")
    return ids


def _all_time() -> Span:
    # Publication dates run ahead of the calendar.
    return EARLIEST, date(date.today().year + 10, 12, 31)


def _split(client: Client, query: str, span: Span, date_types: Sequence[str]) -> set[str]:
    first, last = span
    if first == last:
        if len(date_types) == 1:
            raise TermloomError(f"over {CAP:,} PubMed records share their dates; narrow the query")
        day = f'({query}) AND "{first:%Y/%m/%d}"[{date_types[0]}]'
        return _split(client, day, _all_time(), date_types[1:])
    middle = first + (last - first) // 2
    found: set[str] = set()
    for half in (first, middle), (middle + timedelta(days=1), last):
        low, high = (f"{day:%Y/%m/%d}" for day in half)
        dates = {"datetype": date_types[0], "mindate": low, "maxdate": high}
        count, ids = _search(client, query, dates)
        found |= ids if count <= CAP else _split(client, query, half, date_types)
    return found


def unknown_phrases(reply: Element) -> list[str]:
    """The words and phrases that PubMed dropped or broke up, and so answered a wider query."""
    paths = ("ErrorList/PhraseNotFound", "WarningList/QuotedPhraseNotFound")
    return [element.text or "" for path in paths for element in reply.iterfind(path)]


def _check_understood(reply: Element) -> None:
    if field := reply.findtext("ErrorList/FieldNotFound"):
        raise TermloomError(f"PubMed has no search field [{field}]; correct the query")
    if phrases := unknown_phrases(reply):
        raise TermloomError(
            f"PubMed does not know {', '.join(phrases)}, and would answer another query than "
            "yours; correct that part of the query, or take it out"
        )


def _search(
    client: Client, query: str, dates: dict[str, str], check: bool = False
) -> tuple[int, set[str]]:
    """How many records match, and, if they are within the cap, which."""
    ids: set[str] = set()
    while True:
        listed = len(ids)
        reply = client.ask(
            "esearch", "eSearchResult", term=query, retstart=listed, retmax=CAP - listed, **dates
        )
        # Only the user's own query is checked: a span of dates may well match nothing.
        if check:
            _check_understood(reply)
        count = int(reply.findtext("Count") or 0)
        ids.update(element.text for element in reply.iterfind("IdList/Id") if element.text)
        if count > CAP or len(ids) >= count or len(ids) == listed:
            return count, ids
