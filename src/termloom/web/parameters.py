"""The parameters that pages and the API share, with their limits."""

from typing import Annotated

from fastapi import Query
from pydantic import BeforeValidator, Field

from termloom.glossary import Status

PageNumber = Annotated[int, Query(ge=1, le=10**9)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**12)]
Key = Annotated[str, Field(min_length=1, max_length=2_000)]
SearchText = Annotated[str, Query(max_length=200)]
Frequency = Annotated[int, Query(ge=1, le=10**12)]
# A form sends "" for "any".
_or_none = BeforeValidator(lambda value: value or None)
Length = Annotated[Annotated[str, Field(pattern=r"^[1-9][0-9]?\+?$")] | None, _or_none]
StatusFilter = Annotated[Status | None, _or_none]
