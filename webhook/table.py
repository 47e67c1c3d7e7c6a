"""The table page: a game's public state, log and moves, at an address that can't be guessed."""

import re
from collections.abc import Collection

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.table_page import game_page
from forum_bridge.store import versions
from webhook import composer, sections
from webhook.serving import Pages

_TOKEN = re.compile(r"[A-Za-z0-9_-]{1,100}")
MISSING = (
    "The address may be mistyped, or the MC has changed it or turned the page off. "
    "Send the referee “status”: if the game has a page, the reply links to it."
)


def routes(deps: Dependencies, pages: Pages, sticky_args: Collection[str]) -> Blueprint:
    blueprint = Blueprint("table", __name__, url_prefix="/table", static_folder="static", static_url_path="/static")
    with_tags = not deps.hosted  # a hosted game's page shows no tags to post, since no forum would read them

    def render(game_id: int) -> str:
        args = request.args
        page = game_page(deps, game_id, args.get("page", type=int), args.get("entry", type=int))
        shown = sections.context(page, {name: args[name] for name in sticky_args if name in args})
        if with_tags and page.view.threads:
            shown["play"] = composer.play(page, args, [sheet for sheet in page.view.sheets.values() if sheet.in_play])
            shown["join"] = composer.join(page, args)
        return render_template("table/page.html", with_tags=with_tags, **shown)

    @blueprint.get("/", defaults={"token": ""})
    @blueprint.get("/<path:token>")
    def show(token: str) -> ResponseReturnValue:
        if not _TOKEN.fullmatch(token):
            abort(404)
        return pages.answer(lambda _: versions.of_table_page(deps.store, token), render)

    @blueprint.errorhandler(404)
    @blueprint.errorhandler(429)
    def notice(error: HTTPException) -> ResponseReturnValue:
        title, text = ("No table here", MISSING) if error.code == 404 else ("Too many visits", error.description)
        root = "../" * (request.path.count("/") - 2)
        html = render_template("table/notice.html", title=title, text=text, root=root)
        return html, error.code or 500, error.get_headers()

    return blueprint
