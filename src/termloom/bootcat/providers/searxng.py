"""SearXNG (docs.searxng.org/dev/search_api.html)."""

from collections.abc import Iterator
from itertools import count

from termloom.bootcat.providers import Provider
from termloom.bootcat.providers.service import RESUME, Service
from termloom.bootcat.settings import Growth
from termloom.errors import TermloomError, UnavailableError

# The limiter is there to keep programs out (docs.searxng.org/admin/searx.limiter).
_LIMITER = (
    "as it does to any program while its limiter is on; in its settings.yml set server.limiter "
    "and server.public_instance to false, or in its limiter.toml add this machine's address to "
    "pass_ip under [botdetection.ip_lists]"
)


class Search(Provider):
    def __init__(self, growth: Growth) -> None:
        super().__init__(growth)
        root = str(growth.search_url).partition("?")[0].rstrip("/").removesuffix("/search")
        self._service = Service("SearXNG", f"{root}/search", growth.delay, remedy_for_429=_LIMITER)
        self._worked: str | None = None  # the last query that had results

    def results(self, query: str) -> Iterator[list[str]]:
        where = f"SearXNG at {self._service.url}"
        for page in count(1):
            answer = self._service.ask(
                q=query, format="json", pageno=page, language=self.growth.language
            )
            if answer.status == 403:
                raise TermloomError(
                    f"{where} answered 403, as it does while its JSON format is off; "
                    "add json to search.formats in its settings.yml"
                )
            results = answer.content.get("results")
            if not isinstance(results, list):
                raise TermloomError(
                    f"{where} gave no results in JSON (HTTP {answer.status}); check the address"
                )
            failed = answer.content.get("unresponsive_engines")
            if results:
                self._worked = query
            elif failed and page == 1 and not self._finds_anything(query):
                causes = ", ".join(": ".join(map(str, engine)) for engine in failed)
                raise UnavailableError(f"the engines of {where} fail ({causes[:200]}); {RESUME}")
            yield [result["url"] for result in results if result.get("url")]

    def _finds_anything(self, query: str) -> bool:
        """Whether an easier search gives results, which shows that the server works.

        SearXNG answers 200 even if all its engines fail, and on most servers one always does. So
        an empty answer alone does not tell a broken server from a query that matches nothing.
        """
        easier = self._worked or query.replace('"', "").split()[0]
        return bool(self._service.ask(q=easier, format="json").content.get("results"))
