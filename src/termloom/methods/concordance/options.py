"""The settings of `termloom concordance`."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, model_validator

from termloom.config.options import READING, Options

SHARED_SETTINGS = (
    *READING,
    "tagger",
    "filters",
    "stopwords",
    "max_words",
    "target",
    "target_source",
)
QUERY_CHARACTERS = 300

Order = Literal["position", "left", "right"]


def _query(text: str) -> str:
    text = " ".join(text.encode(errors="replace").decode().split())
    if not text:
        raise ValueError("it is empty; give the words to look up")
    if len(text) > QUERY_CHARACTERS:
        raise ValueError(f"it has over {QUERY_CHARACTERS} characters; give fewer words")
    return text


class ConcordanceOptions(Options):
    term: Annotated[str, AfterValidator(_query)]
    phrase: bool = False  # find the words wherever they stand, even if they are also a term
    sort: Order = "position"
    engine: Literal["local", "spark"] = "local"

    @model_validator(mode="after")
    def _all_apply(self) -> Self:
        self.refuse_others(SHARED_SETTINGS, "a concordance")
        return self
