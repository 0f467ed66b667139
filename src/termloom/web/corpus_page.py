"""Showing a page about one corpus, beside the choice of the others."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Depends, Request, Response

from termloom.web.access import Corpora, CorpusName
from termloom.web.render import render


def _show(request: Request, corpora: Corpora, corpus: CorpusName) -> Callable[..., Response]:
    return partial(render, request, corpora=corpora, corpus=corpus)


# Takes a template and its values.
Show = Annotated[Callable[..., Response], Depends(_show)]
