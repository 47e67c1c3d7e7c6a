"""Sanitises untrusted HTML, keeping only the tags, attributes and styles that a post needs."""

import re
from functools import lru_cache, partial
from urllib.parse import urljoin, urlsplit

import nh3

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | {"blockquote", "details", "summary", "div", "p", "pre", "hr", "ul", "ol", "li", "dl", "dt", "dd"}
BLOCKS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"}
VOID = frozenset({"br", "hr", "img"})
INLINE = {"a", "b", "strong", "i", "em", "u", "s", "strike", "del", "ins", "sub", "sup", "small", "mark", "kbd"}
INLINE |= {"span", "code", "cite"}
_ATTRIBUTES = {
    "*": {"style"},
    "a": {"href"},
    "img": {"src", "alt"},
    "ol": {"type", "start"},
    "span": {"class"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
}
_VALUES = {"type": "[1aAiI]", "start": "[0-9]{1,6}", "colspan": "[1-9][0-9]?", "rowspan": "[1-9][0-9]?"}
_FONT = r"""(?:[a-z][a-z0-9 -]{0,40}|'[a-z0-9 -]{1,40}'|"[a-z0-9 -]{1,40}")"""
_NUMBER = r"(?:[0-9]{1,3}|[0-9]{0,3}\.[0-9]{1,9})%?"
_STYLES = {
    "color": r"[a-z]{3,20}|#(?:[0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})"
    rf"|(?:rgb|hsl)a?\( *{_NUMBER}(?:(?: *[,/] *| +){_NUMBER}){{2,3}} *\)",
    "font-family": rf"{_FONT}(?:, *{_FONT}){{0,9}}",
    "font-size": r"(?:[6-9]|[1-6][0-9]|7[0-2])(?:\.[0-9]+)?p[xt]|(?:0?\.[5-9][0-9]*|[1-3](?:\.[0-9]+)?)r?em"
    r"|(?:[5-9]|[12][0-9]|30)[0-9]%|(?:xx?-)?(?:small|large)|medium|smaller|larger",
    "font-style": "italic|normal",
    "font-weight": "bold|normal|[1-9]00",
    "margin-left": "[0-8]em|1?[0-9]{1,2}px",
    "text-align": "left|right|center|justify",
    "text-decoration": "underline|line-through",
}
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A parser drops one newline after `<pre>`, so unless all are dropped here, each cleaning would change the HTML.
_PRE_NEWLINES = re.compile(r'(<pre(?: style="[^"]*")?>)\n+')
_TAG_NAME = re.compile(r"</?\w+")
# An `href` or `src` that does not start with http. The "=" comes first because `re` finds a fixed character quickly.
_MAY_BE_RELATIVE = re.compile(r'(?i)=(?!"https?://)(?:(?<=href=)|(?<=src=))')
# Most addresses are like this one, and need no closer look: https://forum.example/posts/7/?page=2#top
PLAIN_ADDRESS = re.compile(
    r"https?://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63})*/[\w/.-]*(?:\?[\w=&-]+)?(?:#[\w-]+)?", re.ASCII
)
# Most posts are only text, breaks, and emphasis or move tags with text in them. nh3 would leave those as they are.
_TEXT = r"[^<>&\r\xa0]*+"
SIMPLE = re.compile(rf'{_TEXT}(?:(?:<br>|&amp;|<([biu])>{_TEXT}</\1>|<span class="move">{_TEXT}</span>){_TEXT})*')
# The address of a game's table page. Its slashes may be "%2F", in a link that goes through the forum's redirector.
_TABLE_PAGE = re.compile(rb"((?i:(?:/|%2F)table(?:/|%2F)))(?:[a-z2-7]{32}|[A-Z2-7]{32})")
_MOST_PASSES = 8


class Clean(str):
    """Marks HTML that `clean` returned, so that it is not cleaned again. Any change to it gives a plain `str`."""

    __slots__ = ()


def clean(html: str, base_url: str | None = None) -> str:
    """The HTML, sanitised. Links are made absolute with `base_url`, and an unsafe link loses its `href`."""
    if isinstance(html, Clean):
        return html
    html = xml_safe(html)
    if SIMPLE.fullmatch(simple := html.replace("<br/>", "<br>")):
        return Clean(simple)
    # A cleaner is built for one base URL, and building it is slower than cleaning a post. So the base is used only if
    # the post may have a relative link.
    cleaner = _cleaner(base_url if base_url and _MAY_BE_RELATIVE.search(html) else None)
    # Once a tag is dropped or added, a browser may nest the others differently. So repeat until the tags don't change.
    for _ in range(_MOST_PASSES):
        before, html = html, xml_safe(cleaner.clean(html))
        if _TAG_NAME.findall(html) == _TAG_NAME.findall(before):
            break
    return Clean(_PRE_NEWLINES.sub(r"\1", html) if "<pre" in html else html)


def xml_safe(text: str) -> str:
    """The text without the characters that XML forbids, such as control codes. It does not escape anything."""
    return text if text.isprintable() else _NOT_XML.sub("", text)


def language_tag(stated: str) -> str:
    """The stated language as a tag like "en-GB", or "en" if it is not one."""
    tag = stated.replace("_", "-")
    return tag if re.fullmatch(r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*", tag) else "en"


def without_table_page(output: bytes) -> bytes:
    """Removes the secret part of a table page's address, since an archive gets shared beyond the table.

    Every writer passes its output through this, because a sheet, a tag or an outcome may repeat the address.
    """
    return _TABLE_PAGE.sub(rb"\1withheld", output) if b"table" in output.lower() else output


def address(
    url: str, base_url: str | None = None, schemes: tuple[str, ...] = ("http", "https", "mailto")
) -> str | None:
    """The absolute form of a link, or None if it is not safe to follow."""
    if PLAIN_ADDRESS.fullmatch(url):
        return url
    url = re.sub(r"[\t\r\n]", "", xml_safe(url)).strip()
    try:
        if base_url and not urlsplit(url).scheme:
            url = urljoin(base_url, url)
        parts = urlsplit(url)
    except ValueError:
        return None
    has_target = parts.path if parts.scheme == "mailto" else parts.hostname
    return url if parts.scheme in schemes and has_target else None


@lru_cache(maxsize=16)
def _cleaner(base_url: str | None) -> nh3.Cleaner:
    return nh3.Cleaner(
        tags=INLINE | BLOCKS | VOID,
        clean_content_tags={"script", "style", "noscript", "template", "iframe", "title", "svg", "math"},
        attributes=_ATTRIBUTES,
        attribute_filter=partial(_attribute, base_url),
        url_schemes={"http", "https", "mailto", "image"},
        link_rel=None,
    )


def _attribute(base_url: str | None, tag: str, name: str, value: str) -> str | None:
    """nh3 calls this for each attribute. It returns the value to keep, or None to drop the attribute."""
    match name:
        case "href":
            return address(value, base_url)
        case "src":
            return value if re.fullmatch(r"image:\S+", value) else address(value, base_url, ("http", "https"))
        case "class":
            return " ".join(word for word in value.split() if word in ("move", "mention", "spoiler")) or None
        case "style":
            return _style(value) or None
        case "alt":
            return value
    return value if name in _VALUES and re.fullmatch(_VALUES[name], value) else None


@lru_cache(maxsize=256)
def _style(style: str) -> str:
    kept = {}
    for rule in style.split(";"):
        name, _, value = rule.partition(":")
        name, value = name.strip().lower(), value.strip()
        if name in _STYLES and re.fullmatch(_STYLES[name], value, re.IGNORECASE | re.ASCII):
            kept[name] = value
    return "; ".join(f"{name}: {value}" for name, value in kept.items())
