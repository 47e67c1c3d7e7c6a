"""The routes under /play/. Every address in a page is relative, so that a proxy may add a prefix."""

import re
import time
from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, make_response, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from forum_bridge.bridge import Service
from forum_bridge.forums.none import dialect
from forum_bridge.forums.none.adapter import OwnForum, path_of
from forum_bridge.forums.none.people import LONGEST_TEXT, NotDone, People, TooFast, TooLong, cookie_for
from forum_bridge.store import StoreUnavailable, hosted
from webhook.allowance import Allowance
from webhook.hosted import copying, page
from webhook.hosted.guard import COOKIE, HEADERS, NO_ENTRY, Guard, Seat

LARGEST_FORM = 13 * LONGEST_TEXT  # bytes: a character is at most 12, once it is encoded
PATIENCE_SECONDS = 2
_STATUS = {TooLong: 413, TooFast: 429, NotDone: 400}


def _answer(title: str, text: str, status: int, **more: object) -> ResponseReturnValue:
    """A page of its own, or with a script the content of a dialog."""
    root = "../" * (request.path.count("/") - 1)
    return render_template("hosted/answer.html", root=root, title=title, text=text, **more), status


def _typed(tag: str, private: bool) -> str:
    """A form's `text` fields, in order, are one line: "reject 7:", say, and the reason."""
    if not (text := " ".join(part.strip() for part in request.form.getlist("text")).strip()):
        raise NotDone("Write something first.")
    return dialect.as_post(text, tag, private)


def routes(service: Service, forum: OwnForum) -> Blueprint:
    blueprint = Blueprint("hosted", __name__, url_prefix="/play", static_folder="static", template_folder="templates")
    deps, people = service.deps, People(forum)
    guard, allowance = Guard(people, forum.public_url), Allowance()

    @blueprint.before_request
    def check() -> None:
        request.max_content_length = LARGEST_FORM
        guard.refuse_other_sites()

    @blueprint.after_request
    def protect(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    @blueprint.route("/<slug>/<key>", methods=["GET", "POST"])
    def enter(slug: str, key: str) -> ResponseReturnValue:
        """Only the button signs in, so a link's preview gets a name and no more."""
        thread, person = guard.invited(slug, key)
        if request.method != "POST" and request.cookies.get(COOKIE) != cookie_for(key):
            text = f"This link is {person.name}'s key to the game. Keep it, and show it to nobody."
            return _answer(thread.title, text, 200, enter_as=person.name)
        guard.admit(response := make_response(redirect("./", 303)), key)
        return response

    @blueprint.get("/<slug>/")
    def show(slug: str) -> ResponseReturnValue:
        seat = guard.seat(slug)
        with allowance.charged_to(seat.person.id):
            return render_template("hosted/page.html", **page.context(deps, people, seat, guard.site, request.args))

    @blueprint.post("/<slug>/send")
    def send(slug: str) -> ResponseReturnValue:
        person, private = guard.seat(slug).person, request.form.get("to") != "open"
        if not (once := request.form.get("once")):
            abort(400, "The form is not whole. Reload the page, and try again.")
        if hint := people.write(person, _typed(deps.config.tag, private), once, private=private):
            service.hints.store([hint])
            _await_reply(people, person)
        return redirect("./#latest", 303)

    @blueprint.post("/<slug>/copy-as")
    def copy_as(slug: str) -> ResponseReturnValue:
        person, name = guard.seat(slug).person, request.form.get("format", "")
        if name not in copying.FORMATS:
            abort(400, "There is no such format.")
        people.remember(person, name)
        return redirect("./#latest", 303)

    @blueprint.post("/<slug>/leave")
    def leave(slug: str) -> ResponseReturnValue:
        guard.seat(slug)
        response = make_response(_answer("Signed out", "Open your private link to come back.", 200))
        response.delete_cookie(COOKIE, path=None)
        return response

    def mc_seat(slug: str) -> Seat:
        seat = guard.seat(slug)
        if str(seat.person.id) not in page.game_at(deps, seat)[1].mcs:
            abort(403, "Only the MC makes and revokes links.")
        return seat

    def chosen(seat: Seat) -> hosted.Person:
        wanted = request.form.get("person", type=int)
        found = (each for each in people.of(seat.thread) if each.id == wanted and page.may_change_link(seat, each))
        return next(found, None) or abort(403, "That link is not yours to change.")

    def link_made(seat: Seat, name: str, key: str) -> ResponseReturnValue:
        text = f"Send this to {name} in a private message. It is shown only once, and whoever has it plays as them."
        if re.fullmatch(r"localhost|127[.0-9]+|::1", urlsplit(guard.site).hostname or ""):
            text += " This address works only on this computer: docs/no-forum.md says how to let others reach it."
        link = f"{guard.site}{path_of(seat.thread)}{key}"
        return _answer(f"{name}'s private link", text, 200, link=link, back=True)

    @blueprint.post("/<slug>/invite")
    def invite(slug: str) -> ResponseReturnValue:
        seat = mc_seat(slug)
        person, key = people.invite(seat.thread, request.form.get("name", ""))
        return link_made(seat, person.name, key)

    @blueprint.post("/<slug>/renew")
    def renew(slug: str) -> ResponseReturnValue:
        person = chosen(seat := mc_seat(slug))
        return link_made(seat, person.name, people.renew(person.id, request.form.get("made", -1, type=int)))

    @blueprint.post("/<slug>/revoke")
    def revoke(slug: str) -> ResponseReturnValue:
        people.revoke(chosen(mc_seat(slug)).id)
        return redirect("./#people", 303)

    @blueprint.errorhandler(NotDone)
    def not_done(error: NotDone) -> ResponseReturnValue:
        return _answer("Nothing was done", str(error), _STATUS[type(error)], back=True)

    @blueprint.errorhandler(StoreUnavailable)
    def unavailable(error: StoreUnavailable) -> ResponseReturnValue:
        return _answer("The referee is busy", "Try again in a moment. It will not count twice.", 503, back=True)

    @blueprint.app_errorhandler(404)
    def lost(error: HTTPException) -> ResponseReturnValue:
        """For the site's bare address, and a link that is cut short or has grown."""
        return error if request.url_rule else protect(make_response(refused(error)))

    @blueprint.errorhandler(404)
    @blueprint.errorhandler(HTTPException)
    def refused(error: HTTPException) -> ResponseReturnValue:
        if error.code == 404:
            return _answer("No seat here", NO_ENTRY, 404)
        too_long = f"Send at most {LONGEST_TEXT:,} characters at a time."
        return _answer(
            "That did not work", too_long if error.code == 413 else str(error.description), error.code or 500
        )

    return blueprint


def _await_reply(people: People, person: hosted.Person) -> None:
    """So that the next page most likely holds it, even in a browser that runs no script."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while people.latest(person, 1)[0].author_id != hosted.REFEREE and time.monotonic() < deadline:
        time.sleep(0.05)
