"""Who gets in when the pages stand alone: whoever has the token that `termloom review` printed."""

import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import urlencode, urlsplit

from fastapi import Request, Response


def _new_token() -> str:
    return secrets.token_urlsafe(32)


class Gate:
    """A middleware that sets `request.state.admitted`.

    The token may come in the address, as a bearer token, or in the cookie that the first page sets.
    """

    def __init__(self) -> None:
        self.token = _new_token()
        self._single_use: set[str] = set()

    def single_use_token(self) -> str:
        """For the browser's command line, which the machine's other users can read."""
        self._single_use.add(token := _new_token())
        return token

    async def __call__(
        self, request: Request, handle: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        # A browser shares its cookies between the ports of a host, so each port names its own.
        cookie = f"termloom-{request.url.port}"
        in_address = self._take_token(request)
        request.state.admitted = _has_our_origin(request) and (
            in_address or self._has_credentials(request, cookie)
        )
        response = await handle(request)
        if in_address:
            response.set_cookie(
                cookie, self.token, path="/termloom", httponly=True, samesite="strict"
            )
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    def _take_token(self, request: Request) -> bool:
        """Whether the address has a valid token. It is removed, so that no link repeats it."""
        if (given := request.query_params.get("token")) is None:
            return False
        rest = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]
        request.scope["query_string"] = urlencode(rest).encode()
        if given in self._single_use:
            self._single_use.remove(given)
            return True
        return self._is_token(given)

    def _has_credentials(self, request: Request, cookie: str) -> bool:
        if "authorization" in request.headers:
            scheme, _, given = request.headers["authorization"].partition(" ")
            return scheme.lower() == "bearer" and self._is_token(given)
        # A browser also sends the cookie for a page on another port of this machine.
        ours = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        return ours and self._is_token(request.cookies.get(cookie, ""))

    def _is_token(self, given: str) -> bool:
        return secrets.compare_digest(given.encode(), self.token.encode())


def _has_our_origin(request: Request) -> bool:
    origin = request.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == request.headers.get("host")
