"""Turns a XenForo post's markup into the archive's neutral HTML, ready for cleaning."""

import re
from collections.abc import Callable
from urllib.parse import urljoin, urlsplit

from bs4 import Tag

# Given an image's `src` and its address on the web, the key under which it was embedded, if it was.
Embed = Callable[[str, str], str | None]

_FURNITURE = (
    "script, style, svg, template, .js-selectToQuoteEnd, .messageTextEndMarker, .bbCodeBlock-expandLink, .quoteExpand,"
    ".AttributionLink, .u-anchorTarget, .hoverLink, .message-signature, .signature, .reactionsBar, .likesSummary,"
    ".message-lastEdit, .editDate, ins.adsbygoogle, .samCodeUnit, .samBannerUnit"
)
_SAID = re.compile(r"(?:\s+(?:said|wrote|schrieb|a dit|dijo|disse|ha detto|zei|napisał|сказал)\S*)?\s*:$")
_ATTACHMENTS = ".message-attachments li.file, .message-attachments li.attachment, .attachedFiles li.attachment"


def attr(tag: Tag | None, name: str) -> str:
    value = tag.get(name) if tag else None
    return value.strip() if isinstance(value, str) else ""


def words(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""


def absolute(base: str, url: str) -> str:
    """The http(s) address, or nothing."""
    try:
        joined = urljoin(base, url) if url else ""
        parts = urlsplit(joined)
    except ValueError:
        return ""
    return joined if parts.scheme in ("http", "https") and parts.hostname else ""


def neutral(post: Tag, body: Tag, base: str, embed: Embed) -> str:
    """The post's text and attachments. This takes the tags apart, so read all else from them first."""
    for tag in body.select(_FURNITURE):
        tag.extract()
    for tag in body.select("noscript"):
        # A lazy image's twin, for browsers without scripts.
        before = tag.find_previous_sibling()
        if isinstance(before, Tag) and before.name == "img":
            tag.extract()
        else:
            tag.unwrap()
    for item in post.select(_ATTACHMENTS):
        body.append(_attachment(item))
    rules: list[tuple[str, Callable[[Tag], Tag | str]]] = [
        (".bbCodeBlock--code, .bbCodeCode, .bbCodePHP, .bbCodeHtml", _code),
        (".bbCodeBlock--unfurl", _unfurl),
        ("iframe, video, audio, [data-s9e-mediaembed-iframe], .bbOembed", lambda tag: _media(tag, base)),
        ("img", lambda tag: _image(tag, base, embed)),
        (".username", lambda tag: _new("span", words(tag), **{"class": "mention"})),
        (".bbCodeInlineSpoiler", lambda tag: _new("span", *tag.contents, **{"class": "spoiler"})),
        (".bbCodeSpoiler, .bbCodeSpoilerContainer", _spoiler),
        (".bbCodeBlock--quote, .bbCodeQuote", _quote),
    ]
    for selector, rule in rules:
        for tag in reversed(body.select(selector)):  # the innermost first
            tag.replace_with(rule(tag))
    return body.decode_contents().strip()


def _new(name: str, *children: object, **attrs: str) -> Tag:
    tag = Tag(name=name, attrs=attrs, can_be_empty_element=name == "img")
    for child in children:
        if isinstance(child, Tag | str):
            tag.append(child)
    return tag


def _link(url: str, label: str = "") -> Tag | str:
    return _new("a", label or url, href=url) if url else label


def _quote(tag: Tag) -> Tag:
    title = tag.select_one(".bbCodeBlock-title, .attribution")
    author = attr(tag, "data-quote") or attr(tag, "data-author")
    if title and (author or words(title).endswith(":") or title.a):
        author = author or _SAID.sub("", words(title))
    if title:
        title.extract()
    content = tag.select_one(".bbCodeBlock-expandContent, .quote") or tag.select_one(".bbCodeBlock-content, blockquote")
    return _new("blockquote", _new("cite", author) if author else None, *(content or tag).contents)


def _spoiler(tag: Tag) -> Tag:
    title = words(tag.select_one(".bbCodeSpoiler-button-title, .SpoilerTitle")) or "Spoiler"
    if button := tag.select_one("button"):
        button.extract()
    content = tag.select_one(".bbCodeBlock--spoiler > .bbCodeBlock-content, .bbCodeSpoilerText") or tag
    return _new("details", _new("summary", title), *content.contents)


def _code(tag: Tag) -> Tag:
    code = tag.select_one("pre, .code") or tag
    for line_break in code.select("br"):
        # PHP's highlighter writes both a <br> and a newline.
        line_break.replace_with("" if str(line_break.next_sibling).startswith("\n") else "\n")
    return _new("pre", _new("code", code.get_text()))


def _unfurl(tag: Tag) -> Tag:
    link = tag.select_one("a[href]")
    return _new("p", _link(attr(tag, "data-url") or attr(link, "href"), words(link)))


def _media(tag: Tag, base: str) -> Tag | str:
    listed = re.search(r'"src","([^"]+)"', attr(tag, "data-s9e-mediaembed-iframe").replace("\\/", "/"))
    inner = attr(tag.select_one("source"), "src") or attr(tag.select_one("a"), "href")
    src = listed[1] if listed else attr(tag, "data-src") or attr(tag, "src") or inner
    # A browser points a saved frame at its own copy, and the address is lost.
    return _link(absolute(base, src)) if src and not _is_local(src) else "[embedded media]"


def _is_local(src: str) -> bool:
    return src.startswith("./") or bool(re.match(r"[^/:?]+(?:_[a-z]+|-Dateien|-filer)/", src))


def _image(tag: Tag, base: str, embed: Embed) -> Tag | str:
    alt, src = attr(tag, "alt"), attr(tag, "src")
    if any("smilie" in name.lower() for name in tag.get_attribute_list("class") if name):
        return alt
    wrapper = tag.parent if tag.parent and "bbImageWrapper" in tag.parent.get_attribute_list("class") else None
    link = attr(tag.parent, "href")
    known = [attr(tag, "data-url"), attr(tag, "data-src"), attr(wrapper, "data-src"), src]
    known.append(link if "attachments/" in link else "")
    url = next((found for each in known if not _is_local(each) and (found := absolute(base, each))), "")
    # XenForo sets data-url only on pictures that a post links to, never on attachments.
    hotlinked = url and attr(tag, "data-url") and urlsplit(url).hostname != urlsplit(base).hostname
    if not hotlinked and (key := embed(src, url)):
        return _new("img", src=f"image:{key}", alt=alt)
    return _new("img", src=url, alt=alt) if url else f"[image: {alt}]" if alt else "[image]"


def _attachment(item: Tag) -> Tag:
    name = words(item.select_one(".file-name, .attachment-name, .filename")) or "Attachment"
    url = attr(item.select_one("a[href]"), "href")
    picture = item.select_one("img")
    return _new("p", _new("a", picture, href=url) if picture else None, " " if picture else None, _link(url, name))
