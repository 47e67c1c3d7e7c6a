"""Who is asking, and whether the request comes from their own page."""

import hmac
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from flask import Response, abort, request

from forum_bridge.forums.none.adapter import SLUG
from forum_bridge.forums.none.people import KEY, People, cookie_for, derived
from forum_bridge.store.hosted import Person, Place
from webhook import table

COOKIE = "seat"
COOKIE_SECONDS = 400 * 86400  # the longest that browsers keep one
# A referrer never has the path, and so the key. Under no-referrer, our own forms would send `Origin: null`.
HEADERS = table.HEADERS | {"Referrer-Policy": "strict-origin", "Cross-Origin-Resource-Policy": "same-origin"}
NO_ENTRY = "Open your private link to get in. If it does not work, it is mistyped or revoked: ask the MC for a new one."
FORGED = "That did not come from your own page, so nothing was done. Reload the page, and try again."


@dataclass(frozen=True, slots=True)
class Seat:
    thread: Place
    person: Person
    token: str  # which their forms carry, and no other site can know


class Guard:
    def __init__(self, people: People, public_url: str) -> None:
        self._people, self._public_url = people, public_url

    @property
    def site(self) -> str:
        """Where others reach the service: PUBLIC_URL, or else where this request did."""
        return self._public_url or request.root_url.rstrip("/")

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
        """Also for the link's own button, or a player's site could sign the others in as that player."""
        if request.method != "POST":
            return
        if fetched_from := request.headers.get("Sec-Fetch-Site"):  # which browsers send only over HTTPS
            own = fetched_from in ("same-origin", "none")
        else:
            origin = request.headers.get("Origin")
            hosts = (request.host.lower(), urlsplit(self.site).netloc.lower())
            own = origin is None or origin.lower().partition("://")[2] in hosts
        if not own:
            abort(403, FORGED)

    def admit(self, response: Response, key: str) -> None:
        """With no path, the cookie is for the link's own folder: one game, under whatever prefix a proxy adds."""
        secure = request.headers.get("Origin", self.site).startswith("https:")
        response.set_cookie(
            COOKIE, cookie_for(key), COOKIE_SECONDS, path=None, secure=secure, httponly=True, samesite="Lax"
        )
