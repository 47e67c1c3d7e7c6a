"""The table page: a game's public state, log and moves, at an address that can't be guessed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, Response, render_template, request
from markupsafe import Markup, escape

from forum_bridge.archive.formats import chart
from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.table_page import CHARTED, TablePage, table_page
from forum_bridge.markup import Bold, Copy, Inline, Line, Link, Mention
from forum_bridge.replies import manual, offers, questions, rolls, sheets
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.table import carried, known_numbers
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed, same, signed
from forum_bridge.rules.view import View
from webhook import composer

_TOKEN = re.compile(r"[A-Za-z0-9_-]{1,100}")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",  # the address is the secret, and the log links to the forum
    "X-Robots-Tag": "noindex, nofollow",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True, slots=True)
class _Wait:
    entry: int
    who: str
    need: str
    about: str
    url: str
    since: float
    menu: list[Line]
    lines: list[Copy]


def routes(deps: Dependencies) -> Blueprint:
    blueprint = Blueprint("table", __name__, url_prefix="/table", static_folder="static", static_url_path="/static")

    @blueprint.get("/", defaults={"token": ""})
    @blueprint.get("/<path:token>")
    def show(token: str) -> tuple[str, int]:
        page = table_page(deps, token, request.args.get("page", 1, type=int)) if _TOKEN.fullmatch(token) else None
        if page is None:
            return render_template("table_missing.html", root="../" * token.count("/")), 404
        return render_template("table.html", composer=composer.context(page, request.args), **_context(page)), 200

    @blueprint.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return blueprint


def _context(page: TablePage) -> dict[str, Any]:
    view = page.view
    reader = Reader(lambda: view, page.rulebook)
    return {
        "page": page,
        "view": view,
        "waits": list(_waits(reader)),
        "offers": list(_offers(reader)),
        "with_harm": page.rulebook.game.harm,
        "sheets": sorted(view.sheets, key=lambda sheet: not sheet.in_play),
        "npcs": sorted(view.npcs, key=lambda npc: npc.status == "out"),
        "others": _other_holders(view),
        "chart": Markup(chart.svg(page.harm)),  # which escapes the names in it
        "charted": CHARTED,
        "groups": _groups(page),
        "example": lambda move: reader.copy(manual.example(move, None, reader.some_enemy())),
        "carried": lambda name: carried(view, name),
        "known": known_numbers,
        "line": lambda line: Markup().join(_inline(part, page.tag) for part in line),
        "time": _time,
        "on_the_web": _on_the_web,
        "listed": listed,
        "signed": signed,
        "manual": manual,
        "wording": sheets,
    }


def _waits(reader: Reader) -> Iterator[_Wait]:
    for wait in reader.view.waiting:
        question = wait.question
        title = None if question.entry in reader.view.conflicts else wait.title
        # As in `status`: the MC gets these lines in private.
        lines = () if question.kind in ("enemy", "approval") else wait.lines
        yield _Wait(
            entry=question.entry,
            who=listed((person.name for person in wait.people), "or") or "the MC",
            need=questions.need(question),
            about=f"{title.who} · {rolls.subject(title, reader.rulebook)}" if title else "",
            url=title.url if title else "",
            since=question.asked_at,
            menu=questions.menu(wait, listed_out=True) if question.kind in ("picks", "untenable") else [],
            lines=[reader.copy(command) for command in lines],
        )


def _offers(reader: Reader) -> Iterator[_Wait]:
    for each in reader.view.offers:
        offer = each.offer
        yield _Wait(
            entry=offer.entry,
            who=listed((person.name for person in each.people), "or"),
            need=offers.may(offer),
            about=f"{offer.title.who} · {rolls.subject(offer.title, reader.rulebook)}",
            url=offer.title.url,
            since=0,
            menu=offers.menu(offer),
            lines=[reader.copy(each.line)],
        )


def _other_holders(view: View) -> list[str]:
    """Those who carry an effect but have no numbers on show."""
    shown = [*(sheet.name for sheet in view.sheets), *(npc.name for npc in view.npcs)]
    return list(dict.fromkeys(x.holder for x in view.effects if not any(same(x.holder, name) for name in shown)))


def _groups(page: TablePage) -> dict[str, list[Move]]:
    groups: dict[str, list[Move]] = {}
    for move in page.rulebook.moves.values():
        groups.setdefault(move.playbook or ("Battle" if move.battle else "Basic"), []).append(move)
    return groups


def _on_the_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


def _inline(part: Inline, tag: str) -> Markup:
    match part:
        case Bold(text):
            return Markup("<strong>{}</strong>").format(text)
        case Link(text, url):
            return Markup('<a href="{}">{}</a>').format(url, text) if _on_the_web(url) else escape(text)
        case Mention(_, name):
            return escape(name)
        case Copy(command):
            return Markup('<code class="to-type">[{0}]{1}[/{0}]</code>').format(tag, command)
        case str():
            return escape(part)


def _time(at: float) -> Markup:
    moment = datetime.fromtimestamp(at, UTC)
    return Markup('<time datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0:%Y-%m-%d %H:%M} UTC</time>').format(moment)
