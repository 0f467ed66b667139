"""The providers, against stand-ins on loopback that answer as their documentation says."""

import pytest

from termloom.bootcat.providers import choose_provider, service
from termloom.bootcat.settings import Growth
from termloom.errors import TermloomError, UnavailableError
from tests.bootcat.web import Reply, as_json, redirect, serve

KEY = "a-secret-key"


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(service, "RETRY_SECONDS", (0, 0))
    monkeypatch.setenv("BRAVE_API_KEY", KEY)
    with serve() as site:
        yield site


def provider(name, url, **settings):
    given = {"provider": name, "search_url": url, "everyday": True, "delay": 0}
    return choose_provider(Growth.parse(given | settings))


def links(*numbers):
    return [{"url": f"https://pages.example/{number}"} for number in numbers]


def test_searxng_is_paged_until_it_has_nothing_new(site):
    site.routes["/search"] = [as_json({"results": links(*page)}) for page in ([1, 2], [2, 3], [3])]
    searxng = provider("searxng", f"{site.url}/search/", language="ja")
    assert searxng.search(searxng.query(["予約", "room service"])) == [
        link["url"] for link in links(1, 2, 3)
    ]
    asked = {"q": '予約 "room service"', "format": "json", "language": "ja"}
    assert [request.query for request in site.requests] == [asked | {"pageno": n} for n in "123"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(status=403), "JSON format is off; add json to search.formats"),
        (Reply(status=429), "server.limiter .* pass_ip"),
        (Reply(b"<html>"), "gave no results in JSON"),
        (Reply(status=502), "does not answer .HTTP 502"),
        (as_json({"results": [], "unresponsive_engines": [["bing", "CAPTCHA"]]}), "bing: CAPTCHA"),
    ],
)
def test_searxngs_faults_are_named(site, reply, message):
    site.routes["/search"] = reply
    with pytest.raises(TermloomError, match=message):
        provider("searxng", site.url).search("rotor hub")


def test_a_query_that_matches_nothing_is_no_fault_of_searxngs(site):
    failing = {"unresponsive_engines": [["bing", "timeout"]]}
    site.routes["/search"] = [as_json({"results": found} | failing) for found in ([], links(1))]
    assert provider("searxng", site.url).search("rotor hub") == []


def brave_page(numbers, more, **headers):
    content = {"query": {"more_results_available": more}, "web": {"results": links(*numbers)}}
    return as_json(content, **headers)


def limits(remaining, reset):
    names = ("X_RateLimit_Limit", "X_RateLimit_Remaining", "X_RateLimit_Reset")
    return dict(zip(names, ("1, 2000", remaining, reset), strict=True))


def test_brave_is_paged_by_page_number_within_its_rate(site):
    first = brave_page(range(20), True, **limits("0, 1999", "1, 99999"))
    site.routes["/"] = [first, brave_page(range(20, 25), False)]
    assert len(provider("brave", site.url, pages=50, language="ja").search("予約")) == 25
    one, two = site.requests
    assert [(r.query["count"], r.query["offset"]) for r in (one, two)] == [("20", "0"), ("20", "1")]
    assert (one.query["search_lang"], one.headers["X-Subscription-Token"]) == ("jp", KEY)
    assert two.time - one.time >= 0.99


def test_brave_leaves_out_web_when_nothing_matches(site):
    site.routes["/"] = as_json({"type": "search", "query": {"more_results_available": False}})
    assert provider("brave", site.url).search("rotor") == []


def test_braves_spent_quota_stops_the_run_at_once(site):
    site.routes["/"] = as_json({}, 429, **limits("1, 0", "1, 86400"))
    with pytest.raises(UnavailableError, match="no more searches for 1,440 minutes"):
        provider("brave", site.url).search("rotor")
    assert len(site.requests) == 1


def test_braves_key_stays_out_of_messages_and_redirects(site, monkeypatch):
    refusal = as_json({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": KEY}}, 422)
    site.routes |= {"/": redirect("/elsewhere"), "/elsewhere": refusal}
    with pytest.raises(TermloomError, match=r"^Brave does not accept the key; correct \w+$"):
        provider("brave", site.url).search("rotor")
    assert "X-Subscription-Token" not in site.requests[1].headers
    monkeypatch.setenv("BRAVE_API_KEY", f"{KEY}\nmore")
    with pytest.raises(TermloomError, match=r"^Brave needs an API key; [\w ]+$"):
        provider("brave", site.url)


def test_pubmed_gives_the_most_relevant_abstracts(site):
    found = "<eSearchResult><Count>9</Count><IdList><Id>7</Id><Id>8</Id></IdList></eSearchResult>"
    article = (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>7</PMID><Article>"
        "<ArticleTitle>Stents</ArticleTitle><Abstract><AbstractText>They help.</AbstractText>"
        "</Abstract></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
    site.routes |= {"/esearch.fcgi": Reply(found.encode()), "/efetch.fcgi": Reply(article.encode())}
    pubmed = provider("pubmed", site.url, pages=2)
    held, missing = pubmed.pages(pubmed.search(pubmed.query(["stent", "heart failure"])))
    assert (held.url, held.text) == ("https://pubmed.ncbi.nlm.nih.gov/7/", "Stents\n\nThey help.")
    assert missing.fault == "not in PubMed"
    asked = {"term": '"stent"[tiab] AND "heart failure"[tiab]', "retmax": "2", "sort": "relevance"}
    assert site.requests[0].query.items() >= asked.items()


def test_pubmed_gives_nothing_for_a_query_that_it_widened(site):
    warning = "<WarningList><QuotedPhraseNotFound>stnet</QuotedPhraseNotFound></WarningList>"
    found = f"<eSearchResult><IdList><Id>7</Id></IdList>{warning}</eSearchResult>"
    site.routes["/esearch.fcgi"] = Reply(found.encode())
    assert provider("pubmed", site.url).search('"stnet"[tiab] AND "heart"[tiab]') == []
