"""A public result as text to paste on any forum, in BBCode, Markdown or plain text.

No way of escaping text works on every forum. So an invisible character is put into anything that could be markup.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from forum_bridge.bridge.table_page import TablePage
from forum_bridge.markup import Bold, Copy, Document, Inline, Link, Mention, Small
from forum_bridge.markup.text import JOINER, address, join_strings, one_line
from forum_bridge.replies.play.offers import may, put_to_mc
from forum_bridge.replies.play.questions import need
from forum_bridge.rules.model.names import listed

# The first character of a tag, an entity, a mention, a smiley or a bare address.
_COULD_BE_MARKUP = re.compile(
    r"(?i)[\[<](?=\S)|&(?=#?\w+;)|@(?=\S)|[:;](?=[^\s\d])|\b[8b](?=-?\))|\.(?=[a-z]{2})|(?<=www)\."
)
# Some forums read BBCode within Markdown, and only entities escape both. One would take "!(" for an image.
_MARKDOWN = re.compile(r"[\[\]*_`~\\&<|^$]|(?<=!)\(")
_BLOCK_START = re.compile(r"^(?:[ #>+=-]|\d(?=\d*[.)]))")


def _defused(text: str) -> str:
    return _COULD_BE_MARKUP.sub(lambda found: found[0] + JOINER, one_line(text))


def _entity(found: re.Match[str]) -> str:
    return f"&#{ord(found[0])};"


@dataclass(frozen=True, slots=True)
class Format:
    label: str
    text: Callable[[str], str]
    bold: str
    link: str
    line: Callable[[str], str] = str
    line_break: str = "\n"

    def write(self, document: Document) -> str:
        lines = (self.line("".join(map(self._part, join_strings(line))).rstrip()) for line in document)
        return re.sub(r"(?m)^ +$| +(?=\n *\n)", "", self.line_break.join(lines))

    def _part(self, part: Inline) -> str:
        match part:
            case Bold(text):
                return self.bold.format(self.text(text.strip()))
            case Link(text, url):
                return self.link.format(text=self.text(text), url=address(url))
            case Small():
                return ""
            case Mention(_, text) | Copy(text) | (str() as text):
                return self.text(text)


FORMATS = {
    "bbcode": Format("BBCode", _defused, bold="[b]{}[/b]", link="[url={url}]{text}[/url]"),
    "markdown": Format(
        "Markdown",
        lambda text: _MARKDOWN.sub(_entity, _defused(text)),
        bold="**{}**",
        link="[{text}]({url})",
        line=lambda line: _BLOCK_START.sub(_entity, line),
        line_break="  \n",
    ),
    "plain": Format("Plain text", _defused, bold="{}", link="{text}: {url}"),
}


class Copier:
    def __init__(self, name: str, public: TablePage, site: str) -> None:
        """`name` is a key of FORMATS. Even the MC copies from the `public` view: theirs shows who has yet to pick."""
        self.name = name if name in FORMATS else next(iter(FORMATS))
        self._waits = _waits(public)
        self._last_entry = next((item.number for item in public.log if item.number), None)
        self._page = public.view.page and f"{site}/table/{public.view.page}"

    def text(self, record: Document, entry: int | None) -> str:
        """The text to paste: `record`, then whom the game is waiting for, then a link by which readers can check it."""
        proof: Inline = "The table page is off, so this can't be checked."
        if self._page and entry:
            proof = Link(f"Check #{entry} on the table page", f"{self._page}?entry={entry}#entry-{entry}")
        elif self._page:
            # A change has no public number, so link to the entry just before it in the log.
            beside = f"?entry={self._last_entry}" if self._last_entry else ""
            proof = Link("Check it in the table page's log", f"{self._page}{beside}#log")
        return FORMATS[self.name].write([*record, *self._waits, [proof]])


def _waits(public: TablePage) -> Document:
    table = public.view
    lines: Document = [
        [f"Waiting for {listed(sides)} to settle #{number} in private, with the MC."]
        for number, sides in table.conflicts.items()
    ]
    for wait in table.waiting:
        lines.append([f"Waiting for {table.who(wait.accounts)} {need(wait.question)}, in #{wait.question.entry}."])
    for offer in table.offers.values():
        lines.append([f"{table.who(table.addressees(offer))} {may(offer)}, in #{offer.entry}."])
    lines += [[put_to_mc(question)] for question in table.put_to_mc]
    return lines or [["Nobody is being waited on."]]
