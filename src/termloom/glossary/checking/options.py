"""The settings of `termloom check`."""

from typing import Literal, Self

from pydantic import model_validator

from termloom.config.options import READING, ExistingFile, Options

SHARED_SETTINGS = (*READING, "target", "target_source")


class CheckOptions(Options):
    glossary: ExistingFile | None = None
    corpus: str | None = None
    engine: Literal["local", "spark"] = "local"

    @model_validator(mode="after")
    def _has_one_glossary(self) -> Self:
        if (self.glossary is None) == (self.corpus is None):
            raise ValueError("name one glossary; give either --glossary FILE or --corpus NAME")
        self.refuse_others(SHARED_SETTINGS, "a check")
        return self
