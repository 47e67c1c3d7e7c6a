"""Reads one saved page, using the selectors in the `Kind` for its forum software."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path

from forum_bridge.archive import dom
from forum_bridge.archive.clean import clean, language_tag
from forum_bridge.archive.dom import Node
from forum_bridge.archive.images import Embedded
from forum_bridge.archive.model import Post
from forum_bridge.archive.saved import dates
from forum_bridge.archive.saved.files import PageError, Source
from forum_bridge.archive.saved.kinds import KINDS
from forum_bridge.archive.saved.kinds.kind import Kind
from forum_bridge.archive.saved.location import Location, locate
from forum_bridge.archive.saved.markup import normalised
from forum_bridge.archive.saved.page_tree import absolute, tree
from forum_bridge.forums.text import show_move_tags

NO_AUTHOR = "Unknown"
# These are removed, or their source would count as text. JSON-LD is kept, since it gives the number of posts.
_CODE = "style, script:not([type$='ld+json'])"
_SCRIPTS = re.compile(r"(?is)<script\b.*?(?:</script|\Z)")


@dataclass(frozen=True)
class PostCopy:
    """A post as it appears on one saved page. Its date is chosen once the whole thread has been read."""

    post: Post
    possible_dates: dates.PossibleDates
    has_author: bool


@dataclass(frozen=True)
class Page:
    path: Path
    title: str
    language: str
    location: Location
    copies: list[PostCopy]
    deleted: set[str]  # like the next two fields, this has the ids of posts
    unapproved: set[str]
    unread: set[str]  # posts whose text was not found
    has_unknown_posts: bool  # the page has what looks like a post's text, outside all the posts that were found
    folded: bool  # some posts were not loaded when the page was saved
    lacks_comments: bool
    date_orders: set[frozenset[dates.Order]]  # for each date outside the posts' text, the orders that fit it
    cut_post: str | None  # if the file is cut off, the id of its last post, which may be incomplete


def parse(source: Source, images: Embedded, move_tag: str) -> Page:
    root = tree(source)
    kind, tags = _recognise(root, source)
    last_id = list(tags)[-1]
    cut_off = _is_cut_off(source.text, last_id)
    dom.drop(root, kind.clutter)
    dom.drop(root, _CODE)
    lacks_comments = dom.is_or_has(root, kind.more_comments)
    comments = {post_id: dom.drop(tag, kind.comment.whole) for post_id, tag in tags.items()}
    folded = dom.is_or_has(root, kind.folded)
    title = _title(kind, root)  # read before the posts are detached, since some themes put it in the first post
    # Each post is detached before it is read, since an unclosed tag or a nested reply can put one post inside another.
    for tag in reversed(tags.values()):
        dom.detach(tag)
    dom.drop(root, kind.posts)  # any that are left are adverts
    deleted = {post_id for post_id, tag in tags.items() if dom.is_or_has(tag, kind.deleted)}
    unapproved = {post_id for post_id, tag in tags.items() if dom.is_or_has(tag, kind.unapproved)}
    shown = {post_id: tag for post_id, tag in tags.items() if post_id not in deleted | unapproved}
    language = language_tag(dom.attr(root, "lang") or dom.attr(root, "xml:lang"))
    reader = _PostReader(
        kind=kind,
        source=source,
        images=images,
        location=locate(kind, root, source),
        language=language,
        today=dates.today_in(root.text(separator="\n"), language),
        move_tag=move_tag,
    )
    copies = [copy for post_id, tag in shown.items() if (copy := reader.read(post_id, tag, comments[post_id]))]
    if not copies and len(shown) == len(tags):
        cause = "the file is cut off before its first post" if cut_off else "its posts have no text that can be found"
        raise PageError(f"{source.path}: {cause}.")
    return Page(
        path=source.path,
        title=title or source.path.stem,
        language=language,
        location=reader.location,
        copies=copies,
        deleted=deleted,
        unapproved=unapproved,
        unread=shown.keys() - {copy.post.id for copy in copies},
        has_unknown_posts=dom.is_or_has(root, kind.body[0]),
        folded=folded,
        lacks_comments=lacks_comments,
        date_orders=dates.orders_in(" ".join(tag.text(separator=" ") for tag in (root, *tags.values()))),
        cut_post=last_id if cut_off else None,
    )


def _recognise(root: Node, source: Source) -> tuple[Kind, dict[str, Node]]:
    """Finds which forum software made the page. Returns its `Kind`, and the elements of the posts by their ids."""
    for kind in KINDS:
        tags: dict[str, Node] = {}
        for tag in dom.select(root, kind.posts):
            # An advert that is marked up as a post has the id 0, or repeats the previous post's id.
            ids = (re.fullmatch(r"[A-Za-z_#-]*([1-9][0-9]{0,17})", text) for text in dom.values(tag, kind.id))
            if found := next(filter(None, ids), None):
                tags.setdefault(found[1], tag)
        if tags:
            return kind, tags
    raise PageError(f"{source.path}: {_why_no_posts(root, source)}")


def _why_no_posts(root: Node, source: Source) -> str:
    marks = " ".join(dom.values(root, ("@data-template", "body@data-template", "@class", "#content@class")))
    if dom.is_or_has(root, "meta[name=generator][content=forum-bridge]"):
        return "this is a finished archive, not a forum's page. Keep archives out of the folder of saved pages."
    if "login" in marks or dom.is_or_has(root, ".p-body input[type=password], #pageLogin, form#login"):
        return "this is a login page, not a thread. Log in, then save the thread again."
    if "error" in marks or dom.is_or_has(root, ".errorOverlay"):
        return "this is an error page, not a thread. Open the thread, then save it again."
    lists = ".structItem--thread, .discussionListItem, .node, .topiclist, #threadslist, .threadbit, .topic-list"
    if re.search("forum_(view|list)", marks) or dom.is_or_has(root, lists):
        return "this is a list of forums or threads, not a thread. Open the thread, then save it."
    if "conversation" in marks:
        return "this is a private conversation, not a thread."
    if dom.is_or_has(root, "meta[name=generator][content^=Discourse]"):
        return 'this Discourse page holds no posts. Open the topic, let it load, then save it as "Web page, complete".'
    if dom.is_or_has(root, "head > *, html[id]") and _is_cut_off(source.text, None):
        return "the file is cut off before its first post. Save the page again."
    *names, last = sorted({kind.name for kind in KINDS}, key=str.lower)
    return f"it holds no posts of a thread on {', '.join(names)} or {last}, in any theme that is known."


def _is_cut_off(text: str, last_id: str | None) -> bool:
    """Whether the file ends early: no "</body>" follows the last post. One inside a script does not count."""
    *before, after = re.split(r"(?i)</(?:body|html)\s*>", _SCRIPTS.sub("", text))
    return not before or (last_id is not None and f'{last_id}"' in after)


def _title(kind: Kind, root: Node) -> str:
    """The thread's title. MyBB's heading may start with a prefix like "[IC]", which `<title>` leaves out."""
    heading, window = dom.value(root, kind.title), dom.value(root, ("head > title",))
    return window if heading.endswith(f" {window}") else heading or _guess_title(root)


def _guess_title(root: Node) -> str:
    """For an unknown theme: `<title>` has the site's name too, so look for a heading that is a part of it."""
    window = dom.value(root, ("meta[property='og:title']@content", "title"))
    headings = [text for text in dom.values(root, ("h1", "h2")) if text in window]
    return max(headings, key=lambda text: (window.startswith(text), len(text)), default=window)


@dataclass(frozen=True)
class _PostReader:
    kind: Kind
    source: Source
    images: Embedded
    location: Location
    language: str
    today: dates.PossibleDates  # the day on which the page was served, if it says
    move_tag: str

    def read(self, post_id: str, tag: Node, comments: list[Node]) -> PostCopy | None:
        kind, base = self.kind, self.location.base
        body = next(dom.elements(tag, kind.body), None)
        if body is None:
            return None
        notes = dom.drop(tag, kind.edit_note)
        edit_times = [
            when
            for note in notes
            for stamp in dom.select(note, "time, .DateTime")
            for when in dates.read(stamp, self.language, self.today).values()
        ]
        # Remove the post's text first, so that a name or date in it is not taken for the post's author or date.
        dom.detach(body)
        author = dom.value(tag, kind.author)
        for node in list(tag.traverse(include_text=True)) if author else ():
            if (node.text_content or "").strip() == author:
                dom.detach(node)  # a name like "May 3" often shares a line with the date
        found = (dates.read(stamp, self.language, self.today) for stamp in dom.elements(tag, kind.time))
        possible_dates = next(filter(None, found), dates.PossibleDates())
        threadmark = dom.words(dom.first(tag, kind.threadmark)).removeprefix("Threadmarks: ")
        html = normalised(kind, tag, body, base, self._embed) + "".join(map(self._comment, comments))
        html = clean(show_move_tags(html, self.move_tag), base or None)
        post = Post(
            id=post_id,
            author=author or NO_AUTHOR,
            posted_at=None,
            html=html,
            url=self._link(post_id),
            edited=bool(notes),
            edited_at=next((when for when in edit_times if when.tzinfo), None),
            threadmark=threadmark or None,
        )
        return PostCopy(post, possible_dates, has_author=bool(author))

    def _comment(self, tag: Node) -> str:
        """The HTML for a comment under a post: a quote, to add after the post's text."""
        kind = self.kind
        body = next(dom.elements(tag, kind.comment.body), None)
        if body is None or dom.is_or_has(tag, f"{kind.deleted}, {kind.unapproved}"):
            return ""
        html = normalised(kind, tag, dom.detach(body), self.location.base, self._embed)
        heading = ", ".join(filter(None, (dom.value(tag, kind.comment.author) or NO_AUTHOR, dom.value(tag, kind.time))))
        return f"<blockquote><cite>Comment by {escape(heading)}</cite>{html}</blockquote>"

    def _embed(self, src: str, address: str) -> str | None:
        data = self.source.image(src) or self.source.image(address)
        return self.images.add(data, address) if data else None

    def _link(self, post_id: str) -> str | None:
        """The post's own address. None if the thread's is unknown, or has a form that can't be extended."""
        url = self.location.url
        if not url or (self.kind.link.startswith("{url}post") and not url.endswith("/")):
            return None
        return absolute(self.location.base, self.kind.link.format(url=url, id=post_id)) or None
