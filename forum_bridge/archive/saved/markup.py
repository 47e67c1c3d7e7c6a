"""Turns a post's markup into the archive's neutral HTML, ready for cleaning."""

import re
from collections.abc import Callable
from urllib.parse import urlsplit

from bs4 import Comment, Tag

from forum_bridge.archive.saved.dom import absolute, attr, drop, select, value, without_session, words
from forum_bridge.archive.saved.kinds.kind import Block, Kind

# Given an image's `src` and its address on the web, the key under which it was embedded, if it was.
Embed = Callable[[str, str], str | None]

_FURNITURE = "script, style, svg, template, ins.adsbygoogle, [id^=div-gpt-ad]"
_MEDIA = "iframe, video, audio, [data-s9e-mediaembed-iframe], .bbOembed, [data-video-id]"
# What stands round a name, as in "On 3 May at 8:15 PM, ben said:".
_SAID = re.compile(
    r"(?i)^(?:zitat von|originally posted by) |^.*(?:\bago|\d [ap]m|:\d\d), "
    r"|(?:\s+(?:said|wrote|schrieb|hat geschrieben|a dit|a écrit|dijo|escribió|disse|escreveu|ha detto|ha scritto"
    r"|zei|schreef|skrev|pisze|napisał|сказал|писал)\S*)?\s*:$"
)
_NOBODY = {"quote", "zitat", "citation", "citer", "cita", "citazione", "citação", "citaat", "cytat", "цитата"}
_SMILEY = re.compile(r"(?i)smilie|smiley|emoji|emoticon")
_ATTACHED = re.compile(r"attachments/|attachment\.php|file\.php|/uploads/")
_WRAPPERS = {"div", "aside", "blockquote", "table", "tbody", "tr", "td", "dd"}


def neutral(kind: Kind, post: Tag, body: Tag, base: str, embed: Embed) -> str:
    """The post's text and attachments. This takes the tags apart, so read all else from them first."""
    drop(body, _FURNITURE)
    for tag in body.select("noscript"):
        # A lazy image's twin, for browsers without scripts.
        before = tag.find_previous_sibling()
        if isinstance(before, Tag) and before.name == "img":
            tag.extract()
        else:
            tag.unwrap()
    for button in body.select("input[type=button][onclick*=display]"):
        # A spoiler that an admin wrote by hand has no class, only a button near something hidden.
        for box in button.find_parents("div", limit=2):
            if box is not body and box.select_one("[style*=display]"):
                box["class"] = "spoiler"
                break
    for item in drop(post, kind.attachments):
        body.append(_attachment(item))
    for link in body.select("a[href]"):
        link["href"] = without_session(attr(link, "href"))
    rules: list[tuple[str, Callable[[Tag], Tag | str]]] = [
        (kind.code.whole, lambda tag: _code(tag, kind.code)),
        (kind.preview, _preview),
        (_MEDIA, lambda tag: _media(tag, base)),
        ("img", lambda tag: _image(tag, base, embed)),
        (kind.mention, lambda tag: _new("span", words(tag), **{"class": "mention"})),
        (kind.inline_spoiler, lambda tag: _new("span", *tag.contents, **{"class": "spoiler"})),
    ]
    for selector, rule in rules:
        for tag in reversed(select(body, selector)):  # the innermost first
            tag.replace_with(rule(tag))
    _replace_nested(body, kind.spoiler, _spoiler)
    _replace_nested(body, kind.quote, _quote)
    return body.decode_contents().strip()


def _replace_nested(body: Tag, block: Block, rule: Callable[[Tag, Block], Tag]) -> None:
    """The innermost first. Each then waits outside the tree, or every block round it would search it again."""
    waiting = []
    for tag in reversed(select(body, block.whole)):
        stand_in = _new("span")
        waiting.append((stand_in, rule(tag, block)))
        tag.replace_with(stand_in)
    for stand_in, made in reversed(waiting):
        stand_in.replace_with(made)


def _new(name: str, *children: object, **attrs: str) -> Tag:
    tag = Tag(name=name, attrs=attrs, can_be_empty_element=name == "img")
    for child in children:
        if isinstance(child, Tag | str):
            tag.append(child)
    return tag


def _link(url: str, label: str = "") -> Tag | str:
    return _new("a", label or url, href=url) if url else label


def _behead(tag: Tag, block: Block) -> str:
    """Removes a block's heading, and returns the name in it."""
    before = tag.find_previous_sibling() if block.heading_before else None
    if isinstance(before, Tag) and before.css.match(block.heading_before):
        tag.insert(0, before)
    name = value(tag, block.name)
    drop(tag, block.heading)
    drop(tag, block.heading_before)
    return name


def _content(tag: Tag) -> list[object]:
    """What a block holds, without the boxes that a theme draws round it."""
    while True:
        filled = [child for child in tag.contents if not _is_blank(child)]
        only = filled[0] if len(filled) == 1 else None
        if not isinstance(only, Tag) or only.name not in _WRAPPERS:
            return list(tag.contents)
        if "text-align" in attr(only, "style"):
            return [only]
        tag = only


def _is_blank(node: object) -> bool:
    if isinstance(node, Tag):
        return node.name in ("div", "input") and all(map(_is_blank, node.contents))
    return isinstance(node, Comment) or not str(node).strip()


def _quote(tag: Tag, block: Block) -> Tag:
    source = value(tag, block.link)
    author = _SAID.sub("", _behead(tag, block))
    cite = _new("cite", _link(source, author)) if author and author.lower() not in _NOBODY else None
    return _new("blockquote", cite, *_content(tag))


def _spoiler(tag: Tag, block: Block) -> Tag:
    title = _behead(tag, block).rstrip(": ") or "Spoiler"
    return _new("details", _new("summary", title), *_content(tag))


def _code(tag: Tag, block: Block) -> Tag:
    _behead(tag, block)
    code = tag.select_one("pre, code, .code") or tag
    for line_break in code.select("br"):
        # PHP's highlighter writes both a <br> and a newline.
        line_break.replace_with("" if str(line_break.next_sibling).startswith("\n") else "\n")
    return _new("pre", _new("code", code.get_text()))


def _preview(tag: Tag) -> Tag:
    link = tag.select_one("h3 a[href]") or tag.select_one("a[href]")
    return _new("p", _link(attr(tag, "data-url") or attr(link, "href"), words(link)))


def _media(tag: Tag, base: str) -> Tag | str:
    listed = re.search(r'"src","([^"]+)"', attr(tag, "data-s9e-mediaembed-iframe").replace("\\/", "/"))
    src = listed[1] if listed else value(tag, ("@data-src", "@data-embed-src", "@src", "source@src", "a@href"))
    # A browser points a saved frame at its own copy, and the address is lost.
    return (src and not _is_local(src) and _link(absolute(base, src))) or "[embedded media]"


def _is_local(src: str) -> bool:
    """phpBB's own addresses start with "./" too."""
    return bool(re.match(r"(?:\./)?[^/:?]+(?:_[a-z]+|-Dateien|-filer)/|\./(?!download/|images/)|cid:", src))


def _image(tag: Tag, base: str, embed: Embed) -> Tag | str:
    alt, src = attr(tag, "alt"), attr(tag, "src")
    classes = " ".join(name for name in tag.get_attribute_list("class") if name)
    if _SMILEY.search(classes) or "/smilies/" in src or tag.has_attr("data-emoticon") or "inlineimg" in classes:
        face = alt or attr(tag, "title")
        return f":{face}:" if re.fullmatch(r"[A-Za-z ]{3,}", face) else face  # a bare "Smile" would pass for prose
    wrapper = tag.parent if tag.parent and "bbImageWrapper" in tag.parent.get_attribute_list("class") else None
    link = attr(tag.parent, "href")
    known = [attr(tag, "data-url"), attr(tag, "data-src"), attr(wrapper, "data-src"), src]
    known.append(link if _ATTACHED.search(link) else "")
    url = next((found for each in known if not _is_local(each) and (found := absolute(base, each))), "")
    # XenForo sets data-url only on pictures that a post links to, never on attachments.
    hotlinked = url and attr(tag, "data-url") and urlsplit(url).hostname != urlsplit(base).hostname
    if not hotlinked and (key := embed(src, url)):
        return _new("img", src=f"image:{key}", alt=alt)
    return _new("img", src=url, alt=alt) if url else f"[image: {alt}]" if alt else "[image]"


def _attachment(item: Tag) -> Tag:
    item = _new("div", item)  # it may itself be the link or the picture
    name = value(item, (".file-name, .attachment-name, .filename", "a", "img@alt")) or "Attachment"
    url = value(item, ("a@href",))
    picture = item.select_one("img")
    return _new("p", _new("a", picture, href=url) if picture else None, " " if picture else None, _link(url, name))
