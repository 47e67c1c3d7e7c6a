"""A post as HTML for the practice forum's pages.

The patterns here match only what `to_html` wrote: in people's text it has escaped every `<`.
"""

import re
from collections.abc import Callable

from markupsafe import Markup

from forum_bridge.forums.registry import default_dialect

_OFFER = re.compile(r"\[plain\]\[move\](.*?)\[/move\]\[/plain\]")
_OFFER_MARK = re.compile(r"<code>([0-9]+)</code>")
_STYLE = re.compile(r'<(span|div) style="')
_IMAGE = re.compile(r'<img src="([^"]*)"[^>]*>')
_REFERENCE = re.compile(r"<span [^>]*>((?:· <a [^>]*>post</a> )?· ref [a-z2-9]{7})</span>$")
_HASH = re.compile(r"(?<= )[0-9a-f]{64}$")
_OPTION = re.compile(r"[0-9]+ · <b>")


def story(text: str, home: str, member: str) -> Markup:
    """What a person wrote. Links to this forum's posts, threads and table keep the reader as the same member."""
    html = default_dialect().to_html(text, "move")
    # The pages' policy allows no inline style and nothing from another host.
    html = _STYLE.sub(r'<\1 data-style="', html)
    html = _IMAGE.sub(r'<span class="media">Image \1</span>', html)
    html = html.replace('<span class="spoiler">', '<span class="spoiler" tabindex="0">')
    own_link = rf'<a href="{re.escape(home)}(/(?:posts|threads)/[0-9]+/|/table/\w+)"[^>]*>'
    return Markup(re.sub(own_link, lambda link: f'<a href="{link[1]}?as={member}">', html))


def ruling(text: str, home: str, member: str, offer: Callable[[str], Markup]) -> Markup:
    """What the referee wrote: a paragraph for each line, with every line to copy drawn by `offer`."""
    offered: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        offered.append(found[1])
        return f"[icode]{len(offered) - 1}[/icode]"  # the referee writes no code of its own

    paragraphs = []
    for line in _OFFER.sub(set_aside, text).split("\n"):
        html = _REFERENCE.sub(r"<small>\1</small>", str(story(line, home, member)))
        html = _OFFER_MARK.sub(lambda mark: offer(offered[int(mark[1])]), html)
        html = _HASH.sub(r'<small class="hash">\g<0></small>', html)
        paragraphs.append(f'<p class="option">{html}</p>' if _OPTION.match(html) else f"<p>{html}</p>")
    return Markup("".join(paragraphs))
