"""Renders a document as HTML. Every page that shows the referee's words uses this."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from markupsafe import Markup

from .document import Bold, Copy, Document, Inline, Line, Link, Mention, Small


def on_the_web(url: str) -> bool:
    return url.lower().startswith(("http://", "https://"))


@dataclass(frozen=True, slots=True)
class Renderer:
    copy: Callable[[str], Markup]  # gives the HTML for a `Copy`, from its command
    address: Callable[[str], str] = str  # rewrites where a link leads
    small_print: bool = False  # whether to show a reply's link and reference, which matter only in a thread
    bold: str = "strong"  # the HTML element for bold text

    def paragraphs(self, document: Document) -> Markup:
        """Makes a `<p>` for each line. A line that follows a blank one has the class "gap"."""
        shown = []
        for index, line in enumerate(document):
            if line:
                after_gap = index > 0 and not document[index - 1]
                shown.append(Markup('<p class="gap">{}</p>' if after_gap else "<p>{}</p>").format(self.line(line)))
        return Markup().join(shown)

    def line(self, parts: Line) -> Markup:
        return Markup("".join(map(self._part, parts)))

    def _part(self, part: Inline) -> str:
        match part:
            case str():
                return escape(part)
            case Bold(text):
                return f"<{self.bold}>{escape(text)}</{self.bold}>"
            case Link(text, url) if on_the_web(url):
                return f'<a href="{escape(self.address(url))}">{escape(text)}</a>'
            case Link(text):
                return escape(text)
            case Mention(_, name):
                return f'<span class="mention">{escape(name)}</span>'
            case Copy(command):
                return self.copy(command)
            case Small(parts):
                return f"<small>{self.line(list(parts))}</small>" if self.small_print else ""


def as_a_post(document: Document, tag: str) -> str:
    """The document's HTML as a forum would show it: with its small print, and with each `Copy` in a move tag."""
    renderer = Renderer(lambda command: Markup.escape(f"[{tag}]{command}[/{tag}]"), small_print=True, bold="b")
    return "\n".join(map(renderer.line, document)).replace("\n", "<br/>")
