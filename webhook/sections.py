"""What the table page's sections show. Each has its template in `templates/table/`."""

import threading
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from cachetools import LRUCache, cached
from flask import render_template
from markupsafe import Markup

from forum_bridge.archive.formats import chart
from forum_bridge.bridge.table_page import CHARTED, TablePage
from forum_bridge.markup.html import Renderer, on_the_web
from forum_bridge.replies import manual, sheets
from forum_bridge.replies.campaign import sessions
from forum_bridge.replies.campaign.notebook import clock_line
from forum_bridge.replies.play import offers, questions, rolls
from forum_bridge.replies.reader import Reader
from forum_bridge.replies.table import carried, known_numbers
from forum_bridge.rules.model.commands import Command
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed, signed
from forum_bridge.rules.model.state import Effect
from forum_bridge.rules.view import View
from forum_bridge.rules.waiting import Waiting


def context(page: TablePage, sticky_args: Mapping[str, str]) -> dict[str, Any]:
    """The templates' variables. `sticky_args` are query arguments to copy into every link and form."""
    view = page.view
    reader = Reader(lambda: view, page.rulebook)
    renderer = Renderer(
        copy=lambda command: Markup('<code class="to-type">[{0}]{1}[/{0}]</code>').format(page.tag, command),
        address=lambda url: _with_query(url, sticky_args),
    )
    return {
        "page": page,
        "view": view,
        "need": questions.need,
        "menu": questions.menu,
        "answers": lambda wait: _answers(wait, view),
        "offers": offers,
        "subject": lambda title: rolls.subject(title, page.rulebook),
        "copy": reader.copy,
        "rules": page.rulebook.game,
        "with_harm": page.rulebook.game.harm,
        "sheets": sorted(view.sheets.values(), key=lambda sheet: not sheet.in_play),
        "npcs": sorted(view.npcs.values(), key=lambda npc: npc.status == "out"),
        "others": view.holders_besides([*view.sheets, *view.npcs]),
        "chart": Markup(chart.svg(page.harm, page.rulebook.game.harm_up)),  # safe: `svg` escapes the names
        "charted": CHARTED,
        "groups": manual.grouped(page.rulebook, view),
        "described": lambda move: _described(move).html,
        "example": lambda move: reader.copy(manual.example(move, None, reader.some_enemy())),
        "carried": lambda name: carried(view, name),
        "in_brief": lambda name: _in_brief(view, name),
        "clock_line": clock_line,
        "known": known_numbers,
        "line": renderer.line,
        "link": renderer.address,
        "sticky_args": sticky_args,
        "time": _time,
        "on_the_web": on_the_web,
        "signed": signed,
        "wording": sheets,
    }


class _Description(NamedTuple):
    move: Move  # the cache's key is the move's id. Keeping the move alive stops another object from getting that id
    html: Markup


@cached(LRUCache(1000), key=id, lock=threading.Lock())
def _described(move: Move) -> _Description:
    """A move's rules as HTML. This is cached because every page lists every move, and they seldom change."""
    return _Description(move, Markup(render_template("table/move.html", move=move, manual=manual)))


def _with_query(url: str, sticky_args: Mapping[str, str]) -> str:
    if not sticky_args:
        return url
    address, mark, anchor = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{urlencode(sticky_args)}{mark}{anchor}"


def _time(at: float) -> Markup:
    moment = datetime.fromtimestamp(at, UTC)
    return Markup('<time datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0:%Y-%m-%d %H:%M} UTC</time>').format(moment)


def _answers(wait: Waiting, view: View) -> Sequence[Command]:
    """The commands that would answer a question. There are none for those that the MC answers in private."""
    if wait.question.kind in ("enemy", "approval"):
        return []
    return sessions.every_answer(wait, view) if wait.question.kind == "session" else wait.lines


def _in_brief(view: View, name: str) -> list[str]:
    """A character's conditions, hold and effects in a word or two each, like "hold 2" and "+1 forward ×2"."""
    counts = Counter(map(_brief, view.held_by(name)))
    held = counts.pop("hold", 0)
    rest = [f"{text} ×{count}" if count > 1 else text for text, count in counts.items()]
    conditions = view.sheets[name].conditions if name in view.sheets else ()
    return [*conditions, f"hold {held}", *rest] if held else [*conditions, *rest]


def _brief(effect: Effect) -> str:
    amount = signed(effect.amount)
    bonus = {
        "roll": f"{amount} {'forward' if effect.lasts == 'once' else 'ongoing'}",
        "picks": f"{amount}choice",
        "inflict": f"{amount}harm dealt",
        "suffer": f"{amount}harm taken",
        "armor": f"{amount}armor",
    }.get(effect.on)
    if bonus:
        return " ".join([bonus, *_limits(effect)])
    return {
        "fire": f"watching {effect.ally}",
        "warn": f"can warn {effect.ally}",
        "suspended": f"{effect.reason} suspended",
    }.get(effect.on, effect.on)


def _limits(effect: Effect) -> Iterator[str]:
    """The phrases that say when a bonus applies, like "on hard" or "vs Dremmer". None if it always does."""
    if effect.stats or effect.moves:
        yield f"on {listed((*effect.stats, *effect.moves), 'or')}"
    if effect.against:
        yield f"vs {effect.against}"
    if effect.orders:
        yield "when following orders"
    if effect.named:
        yield f"if named ({effect.reason})"
