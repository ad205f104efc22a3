"""Who may ask, and how much they may send."""

import base64
import ipaddress
import re
import secrets
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from knockon.api.http.errors import problem

LARGEST_BODY = 2 * 2**20  # bytes
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-cache",
}


class Guards:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app = app
        self.token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        handler = self._refusal(scope["path"], Headers(scope=scope)) or self.app
        await handler(scope, _limited(receive), send_with_headers)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        # A site can point its own name at 127.0.0.1, and so become the same origin as the service.
        if not self.token and not is_loopback(re.sub(r":\d+$", "", headers.get("host", "")).strip("[]")):
            return problem(403, "With no token this service answers only as localhost; set KNOCKON_TOKEN to share it.")
        if path != "/" and _from_another_site(headers):  # a link to the page is welcome
            return problem(403, "Requests from other sites' pages are refused.")
        if self.token and path != "/health" and not secrets.compare_digest(_offered(headers), self.token.encode()):
            sentence = "Send the service's token as `Authorization: Bearer TOKEN`, or as the password of any user."
            return problem(401, sentence, {"WWW-Authenticate": 'Basic realm="knockon", charset="UTF-8"'})
        return None


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _from_another_site(headers: Headers) -> bool:
    if site := headers.get("sec-fetch-site"):  # the browser's own word, which holds behind a proxy too
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2].lower() != headers.get("host", "").lower()


def _offered(headers: Headers) -> bytes:
    """Browsers and SPARQL clients know Basic, so the token may also come as its password."""
    scheme, _, credentials = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return base64.b64decode(credentials).partition(b":")[2]
    return credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


def _limited(receive: Receive) -> Receive:
    received = 0

    async def counted() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > LARGEST_BODY:
            raise HTTPException(413, f"The request's body is over {LARGEST_BODY // 2**20} MB; send less at once.")
        return message

    return counted
