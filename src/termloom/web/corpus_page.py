"""Dependencies that render a page about one corpus, under the corpus picker and the tabs."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import Depends, Request, Response

from termloom.store import runs
from termloom.store.mongo import open_corpus
from termloom.web.access import Corpora, CorpusName, CurrentHost, MayEdit, MongoUri
from termloom.web.refreshes import latest_refresh
from termloom.web.render import render


def _show(request: Request, corpora: Corpora, corpus: CorpusName) -> Callable[..., Response]:
    return partial(render, request, corpora=corpora, corpus=corpus)


# Takes a template and its values.
Show = Annotated[Callable[..., Response], Depends(_show)]


class UnpublishedError(Exception):
    """The corpus has no terms yet. `args[0]` is the page that says so."""


def _page(
    show: Show, host: CurrentHost, corpus: CorpusName, uri: MongoUri, editable: MayEdit
) -> Callable[..., Response]:
    with open_corpus(uri, corpus) as database:
        if runs.pointer(database)["run_id"] is None:
            raise UnpublishedError(
                show("unpublished.html", latest=latest_refresh(database, host, corpus))
            )
    return partial(show, editable=editable)


# Like Show, for a page that needs published terms.
Page = Annotated[Callable[..., Response], Depends(_page)]
