"""The routes under /play/. Every address in a page is relative, so that a proxy may add a prefix."""

import re
from functools import partial

from flask import Blueprint, abort, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from forum_bridge.bridge import Service
from forum_bridge.forums.none import dialect
from forum_bridge.forums.none.adapter import OwnForum, path_of
from forum_bridge.forums.none.people import LONGEST_TEXT, NotDone, People, TooFast, TooLong, cookie_for
from forum_bridge.store import StoreUnavailable, hosted
from webhook import protection
from webhook.hosted import copying, page
from webhook.hosted.actions import line_of
from webhook.hosted.guard import COOKIE, FORGED, Guard, Seat
from webhook.hosted.secrets import may_hold_a_secret
from webhook.serving import Pages

LARGEST_FORM = 13 * LONGEST_TEXT  # bytes: a percent-encoded character takes at most 12
NO_ENTRY = (
    "Open your private link to get in. If it does not work, it is mistyped or revoked: ask the MC for a new one. "
    "If you are the MC, run the command that started the game again, with --new-link at its end."
)
ARRIVED_ALREADY = (
    "This was a second try at something that the referee has, so it did not count twice. Its answer is under Latest. "
    "To do it once more, send it again from the game's page."
)
_STATUS = {TooLong: 413, TooFast: 429, NotDone: 400}


def _answer(title: str, text: str, status: int, **more: object) -> ResponseReturnValue:
    """A short page with a message. If scripts are on, `sending.js` shows the message in a dialog instead."""
    root = "../" * (request.path.count("/") - 1)
    return render_template("hosted/answer.html", root=root, title=title, text=text, **more), status


def _typed() -> str:
    """A form's `text` fields, joined into one command, such as "reject 7:" and the reason."""
    if not (text := line_of(request.form.getlist("text"))):
        raise NotDone("Write something first.")
    # An approval's form sends "approve 7" if its amounts were left alone, and otherwise "adjust 7: ...".
    return request.form.get("if_unchanged", text) if text == request.form.get("unchanged") else text


def _link_warning(site: str, site_of_pages: str) -> str:
    """What the MC must do before players can use links to `site`. Empty if they work as they are."""
    if re.fullmatch(r"(localhost|127[.0-9]+|\[::1\])(:[0-9]+)?", protection.host_of(site)):
        return (
            "This address works only on this computer. For players on your network: stop the service, start it again "
            "with --host 0.0.0.0, open your own link with this computer's network address in place of "
            f"{protection.host_of(site).rpartition(':')[0] or 'localhost'}, and make their links there. For players "
            "elsewhere: put an HTTPS proxy or tunnel in front, and set public_url in forum-bridge.toml to its address."
        )
    if site != site_of_pages:
        return (
            f"Your proxy does not pass this address on, so copied results will link to {site_of_pages}. "
            f'To mend that, put public_url = "{site}" in forum-bridge.toml, and restart.'
        )
    return ""


def routes(service: Service, pages: Pages, forum: OwnForum) -> Blueprint:
    blueprint = Blueprint("hosted", __name__, url_prefix="/play", static_folder="static", template_folder="templates")
    deps, people = service.deps, People(forum)
    guard = Guard(people, deps.store, forum.public_url)

    @blueprint.before_request
    def check() -> None:
        if request.method == "POST":
            request.max_content_length = LARGEST_FORM
            # This covers sign-in too. Otherwise a player's own site could sign its visitors in as that player.
            if protection.sent_from_another_site(guard.site_of_pages):
                abort(403, FORGED)

    @blueprint.route("/<slug>/<key>", methods=["GET", "POST"])
    def enter(slug: str, key: str) -> ResponseReturnValue:
        """A private link. Only a POST signs in, so a chat app that fetches it for a preview learns just a name."""
        thread, person = guard.find(slug, key) or abort(404)
        if request.method != "POST" and request.cookies.get(COOKIE) != cookie_for(key):
            text = f"This link is {person.name}'s key to the game. Keep it, and show it to nobody."
            return _answer(thread.title, text, 200, enter_as=person.name, signed_in=guard.find(slug))
        guard.admit(response := make_response(redirect("./", 303)), key)
        return response

    @blueprint.get("/<slug>/")
    def show(slug: str) -> ResponseReturnValue:
        def render(_: int) -> str:
            shown = page.context(deps, people, guard.seat(slug), guard.site, request.args)
            return render_template("hosted/page.html", **shown)

        return pages.answer(partial(guard.version, slug), render)

    @blueprint.post("/<slug>/send")
    def send(slug: str) -> ResponseReturnValue:
        """Stores the post and returns at once. The page polls for the referee's reply."""
        seat, typed, to = guard.seat(slug), _typed(), request.form.get("to")
        if not (once := request.form.get("once")):
            abort(400, "The form is incomplete. Reload the page, and try again.")
        private = to != "open" or may_hold_a_secret(deps, seat.game, str(seat.person.id), typed)
        hint = people.write(seat.person, dialect.as_post(typed, deps.config.tag, private), once, private=private)
        if hint is None:
            return _answer("That had arrived already", ARRIVED_ALREADY, 409, back=True)
        service.hints.store([hint])
        return redirect("./#latest", 303)

    @blueprint.post("/<slug>/copy-as")
    def copy_as(slug: str) -> ResponseReturnValue:
        person, name = guard.seat(slug).person, request.form.get("format", "")
        if name not in copying.FORMATS:
            abort(400, "There is no such format.")
        people.set_copy_format(person, name)
        return redirect("./#latest", 303)

    @blueprint.post("/<slug>/leave")
    def leave(slug: str) -> ResponseReturnValue:
        guard.seat(slug)
        response = make_response(_answer("Signed out", "Open your private link to come back.", 200))
        response.delete_cookie(COOKIE, path=None)
        return response

    def mc_seat(slug: str) -> Seat:
        seat = guard.seat(slug)
        if str(seat.person.id) not in seat.game.mcs:
            abort(403, "Only the MC makes and revokes links.")
        return seat

    def changeable_person(seat: Seat) -> hosted.Person:
        wanted = request.form.get("person", type=int)
        person = next((each for each in people.of(seat.thread) if each.id == wanted), None)
        if person is None:
            abort(403, "That link is not yours to change.")
        if why := page.why_link_is_protected(seat, person):
            abort(403, why)
        return person

    def link_made(seat: Seat, name: str, key: str) -> ResponseReturnValue:
        text = f"Send this to {name} in a private message. It is shown only once, and whoever has it plays as them."
        link, warning = f"{guard.site}{path_of(seat.thread)}{key}", _link_warning(guard.site, guard.site_of_pages)
        return _answer(f"{name}'s private link", text, 200, link=link, warning=warning, back=True)

    @blueprint.post("/<slug>/invite")
    def invite(slug: str) -> ResponseReturnValue:
        seat = mc_seat(slug)
        person, key = people.invite(seat.thread, request.form.get("name", ""))
        return link_made(seat, person.name, key)

    @blueprint.post("/<slug>/renew")
    def renew(slug: str) -> ResponseReturnValue:
        person = changeable_person(seat := mc_seat(slug))
        return link_made(seat, person.name, people.renew(person.id, request.form.get("made", -1, type=int)))

    @blueprint.post("/<slug>/revoke")
    def revoke(slug: str) -> ResponseReturnValue:
        people.revoke(changeable_person(mc_seat(slug)))
        return redirect("./#people", 303)

    @blueprint.errorhandler(NotDone)
    def not_done(error: NotDone) -> ResponseReturnValue:
        return _answer("Nothing was done", str(error), _STATUS[type(error)], back=True)

    @blueprint.errorhandler(StoreUnavailable)
    def unavailable(error: StoreUnavailable) -> ResponseReturnValue:
        return _answer("The referee is busy", "Try again in a moment. It will not count twice.", 503, back=True)

    @blueprint.app_errorhandler(404)
    def lost(error: HTTPException) -> ResponseReturnValue:
        """For an address with no route, such as the site's root or a link that was copied wrongly."""
        return error if request.url_rule else refused(error)

    @blueprint.errorhandler(404)
    @blueprint.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        if error.code == 404:
            return _answer("You are not signed in", NO_ENTRY, 404)
        too_long = f"Send at most {LONGEST_TEXT:,} characters at a time."
        return _answer(
            "That did not work", too_long if error.code == 413 else str(error.description), error.code or 500
        )

    return blueprint
