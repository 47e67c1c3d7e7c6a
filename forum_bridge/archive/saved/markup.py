"""Turns a post's markup into HTML that is the same for every kind of forum, ready for the sanitiser."""

import re
from collections.abc import Callable
from itertools import islice
from urllib.parse import urlsplit

from forum_bridge.archive.dom import Node, ancestors, attr, children, drop, first, matches, new, select, value, words
from forum_bridge.archive.saved.files import SIDE_FOLDERS
from forum_bridge.archive.saved.kinds.kind import Block, Kind
from forum_bridge.archive.saved.page_tree import absolute, without_session

# Takes an image's `src` and its address on the web. Returns its key in the archive, or None if it is not embedded.
Embed = Callable[[str, str], str | None]

_NOT_CONTENT = "script, style, svg, template, ins.adsbygoogle, [id^=div-gpt-ad]"
_MEDIA = "iframe, video, audio, [data-s9e-mediaembed-iframe], .bbOembed, [data-video-id]"
# The words around the quoted author's name, as in "On 3 May at 8:15 PM, ben said:".
_SAID = re.compile(
    r"(?i)^(?:zitat von|originally posted by) |^.*(?:\bago|\d [ap]m|:\d\d), "
    r"|(?:\s+(?:said|wrote|schrieb|hat geschrieben|a dit|a écrit|dijo|escribió|disse|escreveu|ha detto|ha scritto"
    r"|zei|schreef|skrev|pisze|napisał|сказал|писал)\S*)?\s*:$"
)
# Headings that name no author: they only say "Quote".
_ONLY_QUOTE = {"quote", "zitat", "citation", "citer", "cita", "citazione", "citação", "citaat", "cytat", "цитата"}
_SMILEY = re.compile(r"(?i)smilie|smiley|emoji|emoticon")
_ATTACHED = re.compile(r"attachments/|attachment\.php|file\.php|/uploads/")
# The sanitiser would drop these tags, and run their lines together.
_OTHER_BLOCKS = "address, article, aside, center, fieldset, figcaption, figure, footer, header, legend, section"
_WRAPPERS = {"div", "aside", "blockquote", "table", "tbody", "tr", "td", "dd"}


def normalised(kind: Kind, post: Node, body: Node, base: str, embed: Embed) -> str:
    """The HTML of the post's text and attachments. This changes the tree, so call it after reading all else."""
    drop(body, f"{_NOT_CONTENT}, img + noscript")  # the <noscript> repeats a lazy-loaded image
    for tag in select(body, "noscript"):
        tag.unwrap()
    for button in select(body, "input[type=button][onclick*=display]"):
        # A home-made spoiler has no class name. It is a box with a button and a hidden element, so mark it as one.
        for box in islice((each for each in ancestors(button) if each.tag == "div"), 2):
            if box.mem_id != body.mem_id and first(box, "[style*=display]"):
                box.attrs["class"] = "spoiler"
                break
    for item in drop(post, kind.attachments):
        body.insert_child(_attachment(item), move=True)
    for link in select(body, "a[href]"):
        link.attrs["href"] = without_session(attr(link, "href"))
    rules: list[tuple[str, Callable[[Node], Node | str]]] = [
        ("font[color]", lambda tag: new(tag, "span", *children(tag), style=f"color: {attr(tag, 'color')}")),
        (kind.code.whole, lambda tag: _code(tag, kind.code)),
        (kind.preview, _preview),
        (_MEDIA, lambda tag: _media(tag, base)),
        ("img", lambda tag: _image(tag, base, embed)),
        (kind.mention, lambda tag: new(tag, "span", words(tag), **{"class": "mention"})),
        (kind.inline_spoiler, lambda tag: new(tag, "span", *children(tag), **{"class": "spoiler"})),
    ]
    for selector, rule in rules:
        for tag in reversed(select(body, selector)):  # the innermost first
            tag.replace_with(rule(tag), move=True)
    _replace_nested(body, kind.spoiler, _spoiler)
    _replace_nested(body, kind.quote, _quote)
    for tag in reversed(select(body, f"{_OTHER_BLOCKS}, div[align]")):
        align = "center" if tag.tag == "center" else attr(tag, "align")
        tag.replace_with(new(tag, "div", *children(tag), style=f"{attr(tag, 'style')}; text-align: {align}"), move=True)
    return (body.inner_html or "").strip()


def _replace_nested(body: Node, block: Block, rule: Callable[[Node, Block], Node]) -> None:
    """Replaces each quote or spoiler with `rule`'s result, innermost first.

    A placeholder stands in for each result until the end. Otherwise, the search for an outer quote's author could find
    an inner quote's.
    """
    waiting = []
    for tag in reversed(select(body, block.whole)):
        stand_in = new(tag, "span")
        waiting.append((stand_in, rule(tag, block)))
        tag.replace_with(stand_in, move=True)
    for stand_in, made in reversed(waiting):
        stand_in.replace_with(made, move=True)


def _link(beside: Node, url: str, label: str = "") -> Node | str:
    return new(beside, "a", label or url, href=url) if url else label


def _remove_heading(tag: Node, block: Block) -> str:
    """Removes a block's heading, and returns the author or title that it gave."""
    before = tag.prev
    while before and not before.is_element_node:
        before = before.prev
    if before and block.heading_before and matches(before, block.heading_before):
        # Move the heading into the block, so that it can be handled like any other.
        (tag.first_child.insert_before if tag.first_child else tag.insert_child)(before, move=True)
    name = value(tag, block.name)
    drop(tag, block.heading)
    drop(tag, block.heading_before)
    return name


def _content(tag: Node) -> list[Node]:
    """A block's content, without the nested `<div>` or table that a theme wraps it in."""
    while True:
        filled = [child for child in children(tag) if not _is_blank(child)]
        if len(filled) != 1 or filled[0].tag not in _WRAPPERS:
            return children(tag)
        if "text-align" in attr(filled[0], "style"):
            return filled
        tag = filled[0]


def _is_blank(node: Node) -> bool:
    """Whether the node has nothing but white space, comments, empty `<div>` elements and buttons."""
    return not any(
        each.tag not in ("div", "input") if each.is_element_node else (each.text_content or "").strip()
        for each in node.traverse(include_text=True)
    )


def _quote(tag: Node, block: Block) -> Node:
    source = value(tag, block.link)
    author = _SAID.sub("", _remove_heading(tag, block))
    cite = new(tag, "cite", _link(tag, source, author)) if author and author.lower() not in _ONLY_QUOTE else None
    return new(tag, "blockquote", cite, *_content(tag))


def _spoiler(tag: Node, block: Block) -> Node:
    title = _remove_heading(tag, block).rstrip(": ") or "Spoiler"
    return new(tag, "details", new(tag, "summary", title), *_content(tag))


def _code(tag: Node, block: Block) -> Node:
    _remove_heading(tag, block)
    code = first(tag, "pre, code, .code") or tag
    for line_break in select(code, "br"):
        # PHP's highlighter writes both a <br> and a newline.
        after = line_break.next and line_break.next.text_content
        line_break.replace_with("" if after and after.startswith("\n") else "\n")
    return new(tag, "pre", new(tag, "code", code.text()))


def _preview(tag: Node) -> Node:
    link = first(tag, "h3 a[href]") or first(tag, "a[href]")
    return new(tag, "p", _link(tag, attr(tag, "data-url") or attr(link, "href"), words(link)))


def _media(tag: Node, base: str) -> Node | str:
    listed = re.search(r'"src","([^"]+)"', attr(tag, "data-s9e-mediaembed-iframe").replace("\\/", "/"))
    src = listed[1] if listed else value(tag, ("@data-src", "@data-embed-src", "@src", "source@src", "a@href"))
    # When a browser saves a frame, it replaces the web address with that of a local copy, so there is nothing to link.
    return (src and not _is_local(src) and _link(tag, absolute(base, src))) or "[embedded media]"


def _is_local(src: str) -> bool:
    """Whether `src` names a file that the browser saved. phpBB's "./download/" and "./images/" only look like one."""
    folder = src.partition("/")[0]
    return folder.endswith(SIDE_FOLDERS) or bool(re.match(r"\./(?!download/|images/)|cid:", src))


def _image(tag: Node, base: str, embed: Embed) -> Node | str:
    alt, src = attr(tag, "alt"), attr(tag, "src")
    classes = attr(tag, "class")
    if _SMILEY.search(classes) or "/smilies/" in src or "data-emoticon" in tag.attrs or "inlineimg" in classes:
        face = alt or attr(tag, "title")
        return f":{face}:" if re.fullmatch(r"[A-Za-z ]{3,}", face) else face  # "Smile" alone would read as prose
    # A saved page's `src` is often a local file, so look for the image's address on the web in other attributes too.
    wrapper = tag.parent if "bbImageWrapper" in attr(tag.parent, "class").split() else None
    link = attr(tag.parent, "href")
    known = [attr(tag, "data-url"), attr(tag, "data-src"), attr(wrapper, "data-src"), src]
    known.append(link if _ATTACHED.search(link) else "")
    url = next((found for each in known if not _is_local(each) and (found := absolute(base, each))), "")
    # XenForo sets data-url only on images that a post links to, never on attachments.
    hotlinked = url and attr(tag, "data-url") and urlsplit(url).hostname != urlsplit(base).hostname
    if not hotlinked and (key := embed(src, url)):
        return new(tag, "img", src=f"image:{key}", alt=alt)
    return new(tag, "img", src=url, alt=alt) if url else f"[image: {alt}]" if alt else "[image]"


def _attachment(item: Node) -> Node:
    item = new(item, "div", item)  # wrapped, so that the searches below can match the item itself
    name = value(item, (".file-name, .attachment-name, .filename", "a", "img@alt")) or "Attachment"
    url = value(item, ("a@href",))
    image = first(item, "img")
    thumbnail: list[Node | str] = [new(item, "a", image, href=url), " "] if image else []
    return new(item, "p", *thumbnail, _link(item, url, name))
