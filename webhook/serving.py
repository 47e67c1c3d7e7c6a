"""Answers the polls of open pages: with a 304 if nothing has changed, and otherwise with compressed HTML."""

import gzip
import hashlib
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, abort, request

from forum_bridge.store import StoreError
from webhook.cpu_limit import CpuLimit

MOST_REMEMBERED = 10_000  # how many pages' ETags and versions are cached
# Returns a page's version: a row of values that changes whenever the page does, and starts with the id of its game or
# person. Returns None if the request may not see the page.
ReadVersion = Callable[[WSGIEnvironment], Sequence[Any] | None]


def _etag_sent(environ: WSGIEnvironment) -> str:
    """The 32 digits of If-None-Match. A proxy that compresses may have added a suffix."""
    return str(environ.get("HTTP_IF_NONE_MATCH", "")).partition('"')[2][:32]


def _key(environ: WSGIEnvironment, etag: str) -> int:
    return hash((etag, environ.get("PATH_INFO"), environ.get("QUERY_STRING")))


def _headers(etag: str) -> list[tuple[str, str]]:
    return [("ETag", f'W/"{etag}"'), ("Cache-Control", "no-store")]


class Pages:
    """WSGI middleware that answers an unchanged page's poll itself, since Flask would be most of that poll's cost."""

    def __init__(self, app: WSGIApplication) -> None:
        self._app, self._cpu_limit = app, CpuLimit()
        self._rendered: OrderedDict[int, tuple[ReadVersion, Sequence[Any]]] = OrderedDict()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        etag = _etag_sent(environ)
        if rendered := self._rendered.get(_key(environ, etag)):
            read_version, version = rendered
            with suppress(StoreError):  # the route will get the same error, and will report it
                if read_version(environ) == version:
                    start_response("304 NOT MODIFIED", _headers(etag))
                    return []
        return self._app(environ, start_response)

    def answer(self, read_version: ReadVersion, render: Callable[[int], str]) -> Response:
        """Renders a page for a route, and remembers its version. `render` is given the game's or the person's id."""
        version = read_version(request.environ) or abort(404)
        with self._cpu_limit.charged_to((request.path, version[0])):
            html = render(version[0]).encode()
        # An ETag made from the version would reveal that something secret had changed.
        etag = hashlib.blake2b(html, digest_size=16).hexdigest()
        self._rendered[_key(request.environ, etag)] = read_version, version
        if len(self._rendered) > MOST_REMEMBERED:
            self._rendered.popitem(last=False)
        if etag == _etag_sent(request.environ):
            return Response(status=304, headers=_headers(etag))
        response = Response(html, mimetype="text/html", headers=[*_headers(etag), ("Vary", "Accept-Encoding")])
        if request.accept_encodings["gzip"]:
            response.data, response.content_encoding = gzip.compress(html, 6, mtime=0), "gzip"
        return response
