"""Checks which person a request comes from, and that a form was sent from that person's own page."""

import hmac
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from wsgiref.types import WSGIEnvironment

from flask import Response, abort, request
from werkzeug.http import parse_cookie

from forum_bridge.forums.none.adapter import SLUG
from forum_bridge.forums.none.people import People, cookie_for, derived
from forum_bridge.markup.html import on_the_web
from forum_bridge.rules.model.state import Game
from forum_bridge.store import Store, archives, log
from forum_bridge.store.hosted import Person, Place

COOKIE = "seat"
COOKIE_SECONDS = 400 * 86400  # the longest that browsers keep one
FORGED = "That did not come from your own page, so nothing was done. Reload the page, and try again."


@dataclass(frozen=True, slots=True)
class Seat:
    """A signed-in person, and their game."""

    thread: Place
    person: Person
    token: str  # the CSRF token, which each of this person's forms must send back
    game_id: int
    game: Game


def game_in(store: Store, thread: Place) -> log.Head | None:
    """The thread's latest game, even if that has been archived. None until the referee has started one."""
    with store.read() as tx:
        seeds = archives.seeds_of(tx, str(thread.id))
        return log.load(tx, seeds[-1].game_id) if seeds else None


class Guard:
    def __init__(self, people: People, store: Store, public_url: str) -> None:
        self._people, self._store, self._public_url = people, store, public_url

    @property
    def site(self) -> str:
        """The service's address, for invitations: `public_url`, or else the Origin header, or else `site_of_pages`.

        Browsers send Origin with a form. It is preferred to the proxy's headers because no proxy changes it.
        """
        origin = request.headers.get("Origin", "")
        return origin if on_the_web(origin) and not self._public_url else self.site_of_pages

    @property
    def site_of_pages(self) -> str:
        """The service's address, for links in pages: `public_url`, or else what the proxy's headers say.

        A request for a page has no Origin header. It is safe to trust the proxy's headers, because someone who
        forges them changes only the page that is sent back to them.
        """
        scheme = request.headers.get("X-Forwarded-Proto", request.scheme).partition(",")[0]
        host = request.headers.get("X-Forwarded-Host", request.host).partition(",")[0]
        return self._public_url or f"{scheme}://{host}"

    def version(self, slug: str, environ: WSGIEnvironment) -> Sequence[Any] | None:
        """The version of the signed-in person's page. This also runs outside Flask, so it can't use `request`."""
        cookie = parse_cookie(environ).get(COOKIE, "")
        return self._people.page_version(slug, cookie) if re.fullmatch(SLUG, slug) else None

    def find(self, slug: str, key: str = "") -> tuple[Place, Person] | None:
        """The thread and the person that a link's key belongs to. With no key, the browser's cookie is used."""
        cookie = request.cookies.get(COOKIE, "")
        return self._people.find(slug, key=key, cookie=cookie) if re.fullmatch(SLUG, slug) else None

    def seat(self, slug: str) -> Seat:
        """The signed-in person. Aborts with 404 if there is none, and with 403 if a form lacks their CSRF token."""
        thread, person = self.find(slug) or abort(404)
        token = derived(request.cookies[COOKIE], "forms")
        given = request.form.get("token", "").encode(errors="replace")
        if request.method == "POST" and not hmac.compare_digest(given, token.encode()):
            abort(403, FORGED)
        head = game_in(self._store, thread) or abort(503, "The game is starting. Reload this page in a moment.")
        return Seat(thread, person, token, head.id, head.game)

    def admit(self, response: Response, key: str) -> None:
        """Sign the browser in, by setting its cookie.

        The cookie has no path, so the browser sends it only to the folder of the invitation's URL. That limits it to
        one game, whatever prefix a proxy adds.
        """
        secure = request.headers.get("Origin", self.site).startswith("https:")
        response.set_cookie(
            COOKIE, cookie_for(key), COOKIE_SECONDS, path=None, secure=secure, httponly=True, samesite="Lax"
        )
