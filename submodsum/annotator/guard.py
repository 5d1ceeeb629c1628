"""Keeps out every request that does not come from the tool's own page."""

import secrets
from urllib.parse import urlsplit

from flask import Flask, Response, abort, redirect, request
from werkzeug import Response as BaseResponse

_NO_KEY = "Open the whole address that `submodsum annotate` printed, with its key."
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def guard(app: Flask, key: str, public: set[str]) -> str:
    """`public` are the endpoints that hold nothing of the user's, and so need no key.

    Returns a path that leads to the page once. A browser is started with that and not with the
    key, since other users can read its command line.
    """
    unused = {ticket := secrets.token_hex(16)}

    @app.get("/open/<given>")
    def redeem(given: str) -> BaseResponse:
        if given not in unused:
            abort(403, _NO_KEY)
        unused.clear()
        return redirect(f"/?key={key}")

    @app.before_request
    def check() -> None:
        # Another site can point its own name at 127.0.0.1. Any port will do, for SSH tunnels.
        if urlsplit(request.host_url).hostname not in ("127.0.0.1", "localhost"):
            abort(403, "This server answers only as 127.0.0.1 or localhost.")
        own = request.host_url.removesuffix("/")
        site = request.headers.get("Sec-Fetch-Site", "none")
        if request.headers.get("Origin", own) != own or site not in ("same-origin", "none"):
            abort(403, "This server answers only its own page. Paste its address into a new tab.")
        given = request.args.get("key", "").encode()
        is_open = request.endpoint in (None, "redeem", *public)
        if not is_open and not secrets.compare_digest(given, key.encode()):
            abort(403, _NO_KEY)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return f"/open/{ticket}"
