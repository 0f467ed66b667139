"""The Brave Search API (api-dashboard.search.brave.com/api-reference/web/search/get)."""

import os
import re
from collections.abc import Iterator

from termloom.bootcat.providers import Provider
from termloom.bootcat.providers.service import Answer, Service
from termloom.bootcat.settings import Growth
from termloom.errors import TermloomError

URL = "https://api.search.brave.com/res/v1/web/search"
KEY_VARIABLE = "BRAVE_API_KEY"
MOST_RESULTS, MOST_PAGES, MOST_WORDS = 20, 10, 50
# Brave's codes where they are not ISO's.
LANGUAGES = {"ja": "jp", "zh": "zh-hans", "pt": "pt-br", "no": "nb"}


class _Brave(Service):
    def asked_wait(self, answer: Answer) -> float:
        """Each header has a number for each limit, such as one a second and one a month."""
        limits = zip(
            *(
                map(int, re.findall(r"\d+", answer.headers.get(f"X-RateLimit-{name}", "")))
                for name in ("Limit", "Remaining", "Reset")
            ),
            strict=False,
        )
        # A limit of 0 is no limit.
        used_up = [reset for limit, remaining, reset in limits if limit and not remaining]
        return max([super().asked_wait(answer), *used_up])


class Search(Provider):
    def __init__(self, growth: Growth) -> None:
        super().__init__(growth)
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        # With any other character, the HTTP client would print the key in an error.
        if not re.fullmatch(r"[!-~]+", self._key):
            raise TermloomError(f"Brave needs an API key; put it in the variable {KEY_VARIABLE}")
        headers = {"X-Subscription-Token": self._key}
        self._service = _Brave("Brave", growth.search_url or URL, 0, headers)

    def results(self, query: str) -> Iterator[list[str]]:
        for page in range(MOST_PAGES):
            answer = self._service.ask(
                q=" ".join(query.split()[:MOST_WORDS]),
                count=min(self.growth.pages, MOST_RESULTS),
                offset=page,
                country="ALL",
                search_lang=LANGUAGES.get(self.growth.language, self.growth.language),
                result_filter="web,query",
                # With spellcheck, Brave may replace a rare term with a similar common word.
                spellcheck="false",
            )
            if answer.status != 200 or not answer.content:
                raise TermloomError(self._fault(answer))
            yield [result["url"] for result in (answer.content.get("web") or {}).get("results", [])]
            if not (answer.content.get("query") or {}).get("more_results_available"):
                return

    def _fault(self, answer: Answer) -> str:
        error = answer.content.get("error")
        code = str(error.get("code") if isinstance(error, dict) else "").replace(self._key, "***")
        if answer.status in (401, 403) or code == "SUBSCRIPTION_TOKEN_INVALID":
            return f"Brave does not accept the key; correct {KEY_VARIABLE}"
        return f"Brave answered HTTP {answer.status} {code[:60]}; check the language and your plan"
