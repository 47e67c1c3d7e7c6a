"""A document as HTML. Every page that shows the referee's words renders them here."""

from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup, escape

from .document import Bold, Copy, Document, Inline, Line, Link, Mention, Small


def on_the_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


@dataclass(frozen=True, slots=True)
class Renderer:
    copy: Callable[[str], Markup]  # draws a line to copy, given its command
    address: Callable[[str], str] = str  # rewrites where a link leads
    small_print: bool = False  # a reply's link and reference matter only among a forum's posts

    def paragraphs(self, document: Document) -> Markup:
        """One for each line. The first after a blank line has the class "gap"."""
        shown = []
        for index, line in enumerate(document):
            if line:
                after_gap = index > 0 and not document[index - 1]
                shown.append(Markup('<p class="gap">{}</p>' if after_gap else "<p>{}</p>").format(self.line(line)))
        return Markup().join(shown)

    def line(self, parts: Line) -> Markup:
        return Markup().join(map(self._part, parts))

    def _part(self, part: Inline) -> Markup:
        match part:
            case str():
                return escape(part)
            case Bold(text):
                return Markup("<strong>{}</strong>").format(text)
            case Link(text, url) if on_the_web(url):
                return Markup('<a href="{}">{}</a>').format(self.address(url), text)
            case Link(text):
                return escape(text)
            case Mention(_, name):
                return Markup('<span class="mention">{}</span>').format(name)
            case Copy(command):
                return self.copy(command)
            case Small(parts):
                return Markup("<small>{}</small>").format(self.line(list(parts))) if self.small_print else Markup()
