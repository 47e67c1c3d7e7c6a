"""Keeping the practice forum to its own pages. It has no passwords, so other sites must not reach it."""

import re

from flask import Response, request

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, the forum's own forms would send `Origin: null`
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def refuse_strangers() -> Response | None:
    # A site can point its own name at 127.0.0.1, but the browser still sends that name.
    if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        return _refusal("The practice forum answers only at 127.0.0.1 or localhost.")
    if request.method not in ("GET", "HEAD") and _from_elsewhere():
        return _refusal("The practice forum takes posts only from its own pages.")
    return None


def _from_elsewhere() -> bool:
    home = f"{request.scheme}://{request.host}"
    sender = request.headers.get("Origin") or request.headers.get("Referer") or home
    own_site = request.headers.get("Sec-Fetch-Site", "none") in ("same-origin", "none")
    return not (own_site and f"{sender}/".lower().startswith(f"{home}/".lower()))


def _refusal(text: str) -> Response:
    return Response(text + "\n", 403, content_type="text/plain; charset=utf-8")


def add_headers(response: Response) -> Response:
    """The table page and the archives keep their own policies, as they have them under `serve`."""
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    return response
