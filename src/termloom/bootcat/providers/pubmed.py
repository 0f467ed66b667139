"""PubMed. A page is a record's title and abstract, which the E-utilities give."""

from collections.abc import Iterator, Sequence

from termloom.bootcat.pages import Page
from termloom.bootcat.providers import Provider
from termloom.bootcat.settings import Growth
from termloom.config.corpus import EUTILS_URL
from termloom.sources.formats.pubmed_xml import article_record
from termloom.sources.pubmed.eutils import Client
from termloom.sources.pubmed.mirror import FETCH_RECORDS
from termloom.sources.pubmed.search import unknown_phrases

RECORD_URL = "https://pubmed.ncbi.nlm.nih.gov/{}/"


class Search(Provider):
    def __init__(self, growth: Growth) -> None:
        super().__init__(growth)
        self._client = Client(growth.search_url or EUTILS_URL, None)

    def query(self, seeds: Sequence[str]) -> str:
        return " AND ".join(f'"{seed}"[tiab]' for seed in seeds)

    def results(self, query: str) -> Iterator[list[str]]:
        reply = self._client.ask(
            "esearch", "eSearchResult", term=query, retmax=self.growth.pages, sort="relevance"
        )
        # PubMed drops a seed that it does not know, and then gives records on other subjects.
        if not unknown_phrases(reply):
            yield [RECORD_URL.format(pmid.text) for pmid in reply.iterfind("IdList/Id")]

    def pages(self, urls: Sequence[str]) -> Iterator[Page]:
        for start in range(0, len(urls), FETCH_RECORDS):
            wanted = {url.split("/")[-2]: url for url in urls[start : start + FETCH_RECORDS]}
            articles = self._client.ask("efetch", "PubmedArticleSet", id=",".join(wanted))
            records = {record.id: record for record in map(article_record, articles)}
            for pmid, url in wanted.items():
                if record := records.get(pmid):
                    yield Page(url, record.title, f"{record.title}\n\n{record.text}", url)
                else:
                    yield Page(url, fault="not in PubMed")
