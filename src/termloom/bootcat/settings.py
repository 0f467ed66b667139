"""The settings of a growing corpus."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, IPvAnyNetwork, model_validator

from termloom.config.options import LanguageCode, Model, Options, Strings

DEFAULT_ROUNDS, MOST_ROUNDS = 3, 50
# In characters. Six seeds of this length still fit Brave's limit of 400 for a query.
LONGEST_SEED = 60
# The settings that are handed on to `Options`.
TERM_SETTINGS = ("language", "tagger", "stopwords", "exclude", "reference")


def tidy_seeds(seeds: tuple[str, ...]) -> tuple[str, ...]:
    tidy = [" ".join(seed.replace('"', " ").split()) for seed in seeds]
    # A leading "#" would make the seed a comment in the file of seeds.
    tidy = [seed.lstrip("# ") for seed in tidy]
    if long := [seed for seed in tidy if len(seed) > LONGEST_SEED]:
        raise ValueError(f"{long[0][:30]!r}... is too long for a seed; give one term a line")
    return tuple({seed.casefold(): seed for seed in tidy if seed}.values())


def _web_address(url: str) -> str:
    parts = urlsplit(url.strip())
    if "@" in parts.netloc:
        raise ValueError("an address may not hold a password, as it is stored and shown")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(f"{url[:80]!r} is not a web address; start it with http:// or https://")
    return parts.geturl()


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


WebAddress = Annotated[str, AfterValidator(_web_address)]


class Growth(Model):
    seeds: Annotated[Strings, AfterValidator(tidy_seeds)] = ()
    everyday: bool = False
    provider: Annotated[Literal["searxng", "brave", "pubmed", "urls"], BeforeValidator(_lower)] = (
        "searxng"
    )
    search_url: WebAddress | None = None
    urls: tuple[WebAddress, ...] = ()

    rounds: Annotated[int, Field(ge=1, le=MOST_ROUNDS)] | None = None
    target_words: Annotated[int, Field(ge=1)] | None = None
    queries: Annotated[int, Field(ge=1, le=1000)] = 20
    tuple_size: Annotated[int, Field(ge=1, le=6)] = 3
    pages: Annotated[int, Field(ge=1, le=200)] = 10
    terms: Annotated[int, Field(ge=1, le=1000)] = 100
    random_seed: int = 0
    pause: bool = False

    delay: Annotated[float, Field(ge=0, le=600)] = 1.0
    timeout: Annotated[float, Field(gt=0, le=600)] = 20.0
    max_megabytes: Annotated[float, Field(gt=0, le=100)] = 5.0
    allow_networks: tuple[IPvAnyNetwork, ...] = ()

    language: LanguageCode = "en"
    tagger: str | None = None
    stopwords: str | None = None
    exclude: str | None = None
    reference: str | None = None

    @property
    def last_round(self) -> int:
        if self.provider == "urls":
            return 1
        return self.rounds or (MOST_ROUNDS if self.target_words else DEFAULT_ROUNDS)

    @property
    def term_settings(self) -> dict[str, Any]:
        return self.model_dump(include=set(TERM_SETTINGS), exclude_none=True)

    @property
    def options(self) -> Options:
        return Options.parse(self.term_settings)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if (self.provider == "urls") != bool(self.urls):
            raise ValueError("a list of URLs goes with the provider urls; give both or neither")
        if self.provider == "searxng" and not self.search_url:
            raise ValueError(
                "there is nowhere to search; set --search-url to the address of a SearXNG server, "
                "or --provider to brave or pubmed"
            )
        if self.everyday and self.seeds:
            raise ValueError("everyday words take the place of seeds; give one or the other")
        if not (self.urls or self.everyday) and len(self.seeds) < self.tuple_size:
            raise ValueError(
                f"a query takes {self.tuple_size} seeds and there are {len(self.seeds)}; "
                "give more, or lower --tuple-size"
            )
        return self
