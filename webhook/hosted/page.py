"""One person's table page. It shows the game only through `view`, which hides others' secrets."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from forum_bridge.bridge.dependencies import Dependencies
from forum_bridge.bridge.table_log import TableLog
from forum_bridge.bridge.table_page import game_page
from forum_bridge.commands import write
from forum_bridge.forums.none import dialect
from forum_bridge.forums.none.adapter import path_of
from forum_bridge.forums.none.people import People
from forum_bridge.markup import Copy, Document
from forum_bridge.markup.html import Renderer
from forum_bridge.replies import table
from forum_bridge.replies.campaign import notebook
from forum_bridge.replies.compose import tell
from forum_bridge.replies.reader import Reader
from forum_bridge.rules.mc import recent
from forum_bridge.rules.model.commands import Archive
from forum_bridge.rules.model.events import Listing
from forum_bridge.rules.turn import Person
from forum_bridge.rules.view import view
from forum_bridge.store import Tx, hosted, log
from webhook import composer, sections
from webhook.hosted import asks, controls, copying, feed
from webhook.hosted.guard import Seat

LATEST = 8  # posts on a page
RELOAD_SECONDS = 30  # how long a page with no script keeps reloading while it waits for the referee
_MOST_SKIPPED = 1_000_000


def why_link_is_protected(seat: Seat, person: hosted.Person) -> str | None:
    """Why this MC may not replace or revoke that person's link, or None if they may.

    An MC who makes a new link sees it, and so could sign in as that person.
    """
    game, me, other = seat.game, str(seat.person.id), str(person.id)
    if other in (me, game.mcs[0]):
        return "No MC can lock out the first MC, or themselves."
    for entry in game.entries.values():
        players = {game.sheets[side.character].account for side in entry.sides} if entry.is_conflict else set()
        if me in players and (other in players or other in game.mcs):
            return f"You are in conflict #{entry.number}, and {person.name}'s page has its sealed picks."
    return None


def context(deps: Dependencies, people: People, seat: Seat, site: str, args: MultiDict[str, str]) -> dict[str, Any]:
    me = Person(str(seat.person.id), seat.person.name)
    public = game_page(deps, seat.game_id, args.get("page", type=int), args.get("entry", type=int))
    seen = view(seat.game, me.id)
    reader = Reader(lambda: seen, public.rulebook, me.id, with_forum=False)
    own = public.view.characters_of(me.id)  # not from `seen`, which is loaded earlier and may be a post behind
    copier = copying.Copier(seat.person.copy_as, public, site)
    skipped = max(0, min(args.get("skip", 0, type=int), _MOST_SKIPPED))
    latest = people.latest(seat.person, skipped + LATEST + 1)
    newest, posts = next(iter(latest), None), latest[skipped:]
    awaiting = newest is not None and newest.author_id != hosted.REFEREE
    renderer = _renderer(deps.config.public_url, site)
    with deps.store.read() as tx:
        public_log = TableLog(tx, seat.game_id, public.view, deps.rulebooks)
        items = [feed.item(post, seat.person, deps.config.tag, copier, public_log) for post in posts[:LATEST]]
        waiting = asks.waiting_on(tx, seat, reader) if seen.threads else []
        refused = _refused_text(tx, posts[:LATEST], deps.config.tag)
    shown = sections.context(public, {}) | {
        "seat": seat,
        # Without scripts, this token stops a form from counting twice. A random one would change the page's ETag.
        "once": feed.label(newest) if newest else "first",
        "awaiting": awaiting,
        "just_sent": awaiting and newest is not None and deps.clock() - newest.posted_at < RELOAD_SECONDS,
        "own": own,
        "asks": waiting,
        "feed": items,
        "answer": list(takewhile(lambda item: item.kind != "sent", items))[::-1],
        "refused": refused,
        "skipped": skipped,
        "older": skipped + LATEST if len(posts) > LATEST else None,
        "formats": copying.FORMATS,
        "copy_as": copier.name,
        "cards": controls.Cards(reader, args.get("do")) if seen.threads else None,
        "shows_answer": args.get("do") == controls.ANSWER,
        "play": composer.play(public, args, own) if own else None,
        "join": composer.join(public, args, me),
        "told": renderer.line,
        "paragraphs": renderer.paragraphs,
        "is_mc": me.id in seen.mcs,
    }
    if not shown["is_mc"]:
        return shown
    names = [name for name in notebook.listed_names(seen) if name not in seen.sheets]
    return shown | {
        "queue": _queue(reader),
        "roster": [*names, *seen.holders_besides([*seen.sheets, *names])],
        "notes_on": lambda name: notebook.page(seen, name),
        "clocks": seen.clocks.values(),
        "secrets": _latest_secrets(deps, seat),
        "people": [(each, not why_link_is_protected(seat, each)) for each in people.of(seat.thread)],
        "closing": [Copy(write(Archive(site + path_of(seat.thread), reopen=seat.thread.locked)))],
    }


def _refused_text(tx: Tx, posts: Sequence[hosted.Post], tag: str) -> str:
    """The last thing that this person sent, if it was refused. The page has a button to put it back in the box."""
    sent = next((post for post in posts if post.author_id != hosted.REFEREE), None)
    return dialect.as_typed(sent.text, tag) if sent and hosted.was_refused(tx, sent) else ""


def _queue(reader: Reader) -> Document:
    """The MC's queue, without the entries that wait only for this MC. Those are under "Waiting for you"."""
    seen = reader.view
    others = {wait.question.entry for wait in seen.waiting if reader.account not in wait.accounts}
    mine = {wait.question.entry for wait in seen.waiting} - others
    rest = replace(
        seen,
        waiting=tuple(wait for wait in seen.waiting if wait.question.entry in others),
        conflicts={number: sides for number, sides in seen.conflicts.items() if number not in mine},
        put_to_mc=(),
    )
    if not (rest.waiting or rest.conflicts or rest.offers):
        return []
    return table.queue(replace(reader, look=lambda: rest), lambda facts: tell(facts, reader))[1:]


def _latest_secrets(deps: Dependencies, seat: Seat) -> list[Listing]:
    """The latest secret changes, which the public log leaves out."""
    with deps.store.read() as tx:
        latest = islice(recent.newest_first(log.newest_first(tx, seat.game_id)), recent.LISTED)
        return list(dict.fromkeys(each.listing(seat.game) for each in latest if each.secret and each.stands))


def _renderer(written_for: str | None, site: str) -> Renderer:
    """A renderer that shows each suggested command as a button, and rewrites links from `written_for` to `site`."""

    def address(url: str) -> str:
        return site + url.removeprefix(written_for) if written_for and url.startswith(f"{written_for}/") else url

    return Renderer(Markup('<button type="button" class="types">{}</button>').format, address)
