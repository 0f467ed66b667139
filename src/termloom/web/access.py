"""The dependencies of the routes: who is asking, and which corpus they may read or edit."""

from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request

from termloom.web.host import Host, User


def host_of(request: Request) -> Host:
    return request.app.state.host


def current_user(request: Request) -> User:
    """The user whom the app's guard let in."""
    return request.state.termloom_user


CurrentHost = Annotated[Host, Depends(host_of)]
CurrentUser = Annotated[User, Depends(current_user)]


def readable_corpora(host: CurrentHost, user: CurrentUser) -> list[str]:
    return host.readable_corpora(user)


def mongo_uri(host: CurrentHost) -> str:
    return host.mongo_uri()


Corpora = Annotated[list[str], Depends(readable_corpora)]
MongoUri = Annotated[str, Depends(mongo_uri)]


def chosen_corpus(corpora: Corpora, corpus: str | None = None) -> str:
    """The corpus that the request names, or the user's first."""
    if corpus is None and not corpora:
        raise NoCorpus
    if corpus is not None and corpus not in corpora:
        # The answer is the same in both cases, so that it does not reveal which names exist.
        raise HTTPException(404, "there is no such corpus, or you may not read it")
    return corpus or corpora[0]


class NoCorpus(Exception):
    """The user has no corpus to look at."""


CorpusName = Annotated[str, Depends(chosen_corpus)]


def may_edit(corpus: CorpusName, host: CurrentHost, user: CurrentUser) -> bool:
    return host.may_edit(user, corpus)


MayEdit = Annotated[bool, Depends(may_edit)]


def from_our_page(request: Request) -> None:
    """Refuse a request that another site made the browser send, with the user's cookie."""
    headers = request.headers
    if "sec-fetch-site" in headers:
        ours = headers["sec-fetch-site"] == "same-origin"
    else:
        ours = urlsplit(headers.get("origin", "")).netloc == headers.get("host")
    if not ours:
        raise HTTPException(400, "the request came from another site; use Termloom's own page")


def editor(request: Request, editable: MayEdit, user: CurrentUser) -> str:
    """The user's name, if they may change the corpus's reviews."""
    if not editable:
        raise HTTPException(403, "changing reviews takes the right to edit the corpus's DAG")
    # Another site can make a browser send the cookie, but not a token.
    if not request.headers.get("authorization", "").lower().startswith("bearer "):
        from_our_page(request)
    return user.get_name()


Editor = Annotated[str, Depends(editor)]
