"""Reads one saved XenForo 2 or 1 page: its thread, its place among the pages, and its posts."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning

from forum_bridge.archive.clean import clean, to_text
from forum_bridge.archive.model import Post
from forum_bridge.archive.saved.files import PageError, Pictures, Source
from forum_bridge.archive.saved.markup import absolute, attr, neutral, words

_POSTS = ".message[id^=js-post-], .MessageCard[id^=js-post-], li.message[id^=post-]"
_BODIES = (".message-body .bbWrapper", ".messageText", ".MessageCard__content .bbWrapper", ".bbWrapper")
_TIMES = (
    ".message-attribution-main time, time.message-attribution-main",
    ".MessageCard__date-created time, time.MessageCard__date-created",
    ".datePermalink .DateTime",
    ".messageMeta .DateTime",
    "a[href*='post-'] time",
    "time",
)
_NAMES = (".message-name .username", ".message-name", ".MessageCard__user-info__name", ".username")
_DELETED = ".message--deleted, .deleted, .messageNotice--deleted, .deletedNotice"
_MODERATED = ".message--moderated, .moderated, .messageNotice--moderated, .moderatedNotice"
_DAYS = ("%b %d, %Y", "%B %d, %Y", "%d %b %Y", "%d %B %Y", "%Y-%m-%d", "%d.%m.%Y")


@dataclass(frozen=True)
class Page:
    path: Path
    title: str
    url: str | None  # of the thread's first page
    host: str | None
    thread_id: str | None
    language: str
    number: int
    last: int
    posts: list[Post]
    deleted: set[str]
    cut_off: bool
    cut_post: str | None  # the post that the file ends in


def parse(source: Source, pictures: Pictures) -> Page:
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        soup = BeautifulSoup(source.text, "lxml")
    # Scripts can hold a "</body>" of their own.
    cut_off = not re.search(r"(?i)</(?:body|html)\s*>", source.text.rpartition("js-post-")[2].rpartition('"post-')[2])
    tags = [tag for tag in soup.select(_POSTS) if re.fullmatch(r"(js-)?post-[0-9]{1,18}", attr(tag, "id"))]
    if not tags:
        raise PageError(f"{source.path}: {_why_not(soup, cut_off)}")
    address = _address(soup, source.text)
    url = re.sub(r"(?<=/)page-\d+/?|[?&]page=\d+|#.*", "", address)
    base = absolute(address, attr(soup.select_one("base"), "href")) or address
    number, last = _place(soup, address)
    title = _title(soup)
    # A theme's unclosed tag nests each post in the one before.
    for tag in reversed(tags):
        tag.extract()
    deleted = {_id(tag) for tag in tags if _has(tag, _DELETED)}
    shown = [tag for tag in tags if _id(tag) not in deleted and not _has(tag, _MODERATED)]
    ending = source.text[source.text.rfind(f'post-{_id(tags[-1])}"') :]
    whole = not cut_off or re.search(r"js-selectToQuoteEnd|messageTextEndMarker|</article>", ending)
    posts = [post for tag in shown if (post := _post(tag, source, pictures, url, base))]
    if not posts and not deleted and len(shown) == len(tags):
        cause = "the file is cut off before its first post" if cut_off else "its posts have no text that can be found"
        raise PageError(f"{source.path}: {cause}.")
    thread = re.search(r"[./](\d+)/?(?:[?&].*)?$", url) or re.search(
        r"thread-(\d+)", attr(soup.html, "data-content-key")
    )
    language = attr(soup.html, "lang")
    return Page(
        path=source.path,
        title=title or source.path.stem,
        url=url or None,
        host=(urlsplit(url).hostname or "").removeprefix("www.") or None,
        thread_id=thread[1] if thread else None,
        language=language if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", language) else "en",
        number=number,
        last=last,
        posts=posts,
        deleted=deleted,
        cut_off=cut_off,
        cut_post=None if whole else _id(tags[-1]),
    )


def _why_not(soup: BeautifulSoup, cut_off: bool) -> str:
    marks = " ".join([attr(soup.html, "data-template"), attr(soup.body, "data-template")])
    for tag in soup.select("html, #content"):
        marks += " " + " ".join(name for name in tag.get_attribute_list("class") if name)
    if "login" in marks or soup.select_one(".p-body input[type=password], #pageLogin"):
        return "this is a login page, not a thread. Log in, then save the thread again."
    if "error" in marks or soup.select_one(".errorOverlay"):
        return "this is an error page, not a thread. Open the thread, then save it again."
    if re.search("forum_(view|list)", marks) or soup.select_one(".structItem--thread, .discussionListItem, .node"):
        return "this is a list of forums or threads, not a thread. Open the thread, then save it."
    if "conversation" in marks:
        return "this is a private conversation, not a thread."
    if cut_off and attr(soup.html, "id") in ("XF", "XenForo"):
        return "the file is cut off before its first post. Save the page again."
    return "this is not a page of a XenForo thread: it holds no posts."


def _address(soup: BeautifulSoup, text: str) -> str:
    noted = re.search(r"<!-- saved from url=\(\d+\)(\S+)", text[:2000])
    base = attr(soup.select_one("base"), "href")
    return (
        absolute(base, attr(soup.select_one("link[rel=canonical]"), "href"))
        or absolute(base, attr(soup.select_one("meta[property='og:url']"), "content"))
        or absolute("", noted[1] if noted else "")
    )


def _title(soup: BeautifulSoup) -> str:
    heading = _first(soup, ("h1.p-title-value", ".titleBar h1", "h1.MessageCard__thread-title", "h1"))
    for label in heading.select(".label, .label-append, .prefix") if heading else []:
        label.extract()
    return words(heading) or attr(soup.select_one("meta[property='og:title']"), "content") or words(soup.title)


def _place(soup: BeautifulSoup, address: str) -> tuple[int, int]:
    def number(text: str) -> int:
        digits = re.sub(r"[,.\s]", "", text)
        return int(digits) if re.fullmatch(r"[0-9]{1,9}", digits) else 0

    old = soup.select_one(".PageNav")
    in_address = re.search(r"(?:/page-|[?&]page=)(\d+)", address)
    current = (
        number(words(soup.select_one(".pageNav-page--current")))
        or number(attr(old, "data-page"))
        or number(words(soup.select_one(".PageNav .currentPage")))
        or number(in_address[1] if in_address else "")
        or 1
    )
    listed = [number(words(tag)) for tag in soup.select(".pageNav-page, .PageNav nav a")]
    following = current + 1 if soup.select_one("link[rel=next]") else current
    return current, max(following, number(attr(old, "data-last")), *listed)


def _id(tag: Tag) -> str:
    return attr(tag, "id").rpartition("-")[2]


def _has(tag: Tag, selector: str) -> bool:
    return tag.css.match(selector) or tag.select_one(selector) is not None


def _first(tag: Tag, selectors: tuple[str, ...]) -> Tag | None:
    return next((found for selector in selectors if (found := tag.select_one(selector))), None)


def _post(tag: Tag, source: Source, pictures: Pictures, url: str, base: str) -> Post | None:
    def embed(src: str, address: str) -> str | None:
        data = source.picture(src) or source.picture(address)
        return pictures.add(data, address) if data else None

    for signature in tag.select(".message-signature, .signature"):
        signature.extract()
    body = _first(tag, _BODIES)
    if body is None:
        return None
    edit = tag.select_one(".message-lastEdit, .editDate, .MessageCard__last-edit")
    edited_at = _when(edit.extract().select_one("time, .DateTime")) if edit else None
    # With the text out of the way, a mention or a date in it can't pass for the post's own.
    body.extract()
    author = attr(tag, "data-author") or words(_first(tag, _NAMES)) or "Unknown"
    when = _when(_first(tag, _TIMES))
    html = clean(neutral(tag, body, base, embed), base or None)
    return Post(
        id=_id(tag),
        author=author,
        posted_at=when if when and when.tzinfo else None,
        local_time=when if when and not when.tzinfo else None,
        html=html,
        text=to_text(html),
        url=f"{url}post-{_id(tag)}" if url.endswith("/") else None,
        edited=edit is not None,
        edited_at=edited_at if edited_at and edited_at.tzinfo else None,
    )


def _when(tag: Tag | None) -> datetime | None:
    """In UTC if the page gives a zone, and naive if not."""
    with suppress(ValueError, OverflowError):
        stated = datetime.fromisoformat(attr(tag, "datetime"))
        return stated.astimezone(UTC) if stated.tzinfo else stated
    for name in ("data-timestamp", "data-time"):
        with suppress(ValueError, OverflowError, OSError):
            return datetime.fromtimestamp(int(attr(tag, name)), UTC)
    shown = re.sub(r"\s+(?:at|um|à)\s+", " ", attr(tag, "title") or words(tag))
    for day in _DAYS:
        for clock in (" %I:%M %p", " %H:%M", ""):
            with suppress(ValueError):
                return datetime.strptime(shown, day + clock)
    return None
