"""What a member wrote, as HTML for the practice forum's pages.

The patterns here match only what `to_html` wrote: in people's text it has escaped every `<`.
"""

import re

from markupsafe import Markup

from forum_bridge.markup import Dialect

_STYLE = re.compile(r'<(span|div) style="')
_IMAGE = re.compile(r'<img src="([^"]*)"[^>]*>')


def story(text: str, dialect: Dialect, home: str, member: str) -> Markup:
    """A post as HTML. Links within this forum get `?as=`, so that the visitor stays the same member."""
    html = dialect.to_html(text, "move")
    # The pages' Content-Security-Policy allows no inline style and nothing from another host.
    html = _STYLE.sub(r'<\1 data-style="', html)
    html = _IMAGE.sub(r'<span class="media">Image \1</span>', html)
    html = html.replace('<span class="spoiler">', '<span class="spoiler" tabindex="0">')
    own_link = rf'<a href="{re.escape(home)}(/(?:posts|threads)/[0-9]+/|/table/\w+)"[^>]*>'
    return Markup(re.sub(own_link, lambda link: f'<a href="{link[1]}?as={member}">', html))
