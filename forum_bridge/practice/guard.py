"""Keeping the practice forum to its own pages. It has no passwords, so other sites must not reach it."""

import re

from flask import Response, request

from webhook import protection

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)


def refuse_strangers() -> Response | None:
    # A site can point its own name at 127.0.0.1, but the browser still sends that name.
    if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        return _refusal("The practice forum answers only at 127.0.0.1 or localhost.")
    if protection.sent_from_another_site():
        return _refusal("The practice forum takes posts only from its own pages.")
    return None


def _refusal(text: str) -> Response:
    return Response(text + "\n", 403, content_type="text/plain; charset=utf-8")


def add_headers(response: Response) -> Response:
    """Adds the security headers, except any that the table page or an archive download has set itself."""
    for name, value in protection.HEADERS.items():
        response.headers.setdefault(name, value)
    return response
