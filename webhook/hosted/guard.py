"""Who is asking, and whether the request comes from their own page."""

import hmac
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from flask import Response, abort, request
from werkzeug.http import parse_cookie

from forum_bridge.forums.none.adapter import SLUG
from forum_bridge.forums.none.people import KEY, People, cookie_for, derived
from forum_bridge.markup.html import on_the_web
from forum_bridge.store.hosted import Person, Place
from webhook import protection

COOKIE = "seat"
COOKIE_SECONDS = 400 * 86400  # the longest that browsers keep one
NO_ENTRY = (
    "Open your private link to get in. If it does not work, it is mistyped or revoked: ask the MC for a new one. "
    "If you are the MC, run the command that started the game again, with --new-link at its end."
)
FORGED = "That did not come from your own page, so nothing was done. Reload the page, and try again."


@dataclass(frozen=True, slots=True)
class Seat:
    """A signed-in person, and their game's thread."""

    thread: Place
    person: Person
    token: str  # the CSRF token, which each of this person's forms must send back


class Guard:
    def __init__(self, people: People, public_url: str) -> None:
        self._people, self._public_url = people, public_url

    @property
    def site(self) -> str:
        """The service's address, for links: `public_url`, or else the Origin header, or else `site_of_pages`.

        Browsers send Origin with a form. It comes before the proxy's headers because no proxy changes it.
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

    def version(self, slug: str) -> Sequence[Any]:
        """Values that change whenever this person's page does. The first is their id. Raises 404 for a stranger."""
        cookie = parse_cookie(request.environ).get(COOKIE, "")  # twice as fast as `request.cookies`
        return (re.fullmatch(SLUG, slug) and self._people.page_version(slug, cookie)) or abort(404, NO_ENTRY)

    def signed_in(self, slug: str) -> Person | None:
        found = self._people.find(slug, cookie=request.cookies.get(COOKIE, ""))
        return found[1] if found else None

    def invited(self, slug: str, key: str) -> tuple[Place, Person]:
        fits = re.fullmatch(SLUG, slug) and re.fullmatch(KEY, key)
        return (fits and self._people.find(slug, key=key)) or abort(404, NO_ENTRY)

    def seat(self, slug: str) -> Seat:
        """Refuses a stranger, and a form that lacks this person's token."""
        cookie = request.cookies.get(COOKIE, "")
        thread, person = (re.fullmatch(SLUG, slug) and self._people.find(slug, cookie=cookie)) or abort(404, NO_ENTRY)
        token = derived(cookie, "forms")
        given = request.form.get("token", "").encode(errors="replace")
        if request.method == "POST" and not hmac.compare_digest(given, token.encode()):
            abort(403, FORGED)
        return Seat(thread, person, token)

    def refuse_other_sites(self) -> None:
        """Refuses forms from other sites, even for sign-in.

        Otherwise a player's own site could sign its visitors in as that player.
        """
        if protection.sent_from_another_site(self.site_of_pages):
            abort(403, FORGED)

    def admit(self, response: Response, key: str) -> None:
        """Sign the browser in, by setting its cookie.

        The cookie has no path, so the browser sends it only to the folder of the invitation's URL. That limits it to
        one game, whatever prefix a proxy adds.
        """
        secure = request.headers.get("Origin", self.site).startswith("https:")
        response.set_cookie(
            COOKIE, cookie_for(key), COOKIE_SECONDS, path=None, secure=secure, httponly=True, samesite="Lax"
        )
