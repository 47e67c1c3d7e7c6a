"""A forum's dialect: how it writes a document, and how much fits in one post."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from forum_bridge import bbcode

from .document import Bold, Copy, Document, Inline, Line, Link, Mention, Small
from .splitting import split
from .text import address, defuse_quotes, defuse_tags, join_strings, one_line, tidy


@dataclass(frozen=True, slots=True)
class Dialect:
    name: str
    syntax: bbcode.Syntax
    limit: int  # the most characters that one post may have, including its markup
    write_line: Callable[[Line, str], str] = field(repr=False)  # takes a line, and the move tag's name
    editable: bool = True  # whether people can change what they have posted
    tags: bool = True  # whether people post commands as tags in a thread. If not, they send them from a page

    def render(self, document: Document, tag: str) -> str:
        """The document in this forum's markup. Its text is escaped, so no move tag in it can run."""
        return "\n".join([self.write_line(line, tag) for line in document])

    def split(self, document: Document, tag: str, reserve: int) -> list[Document]:
        """Splits a document into posts, leaving `reserve` characters free in each. Raises ValueError if it can't."""
        return split(document, self.limit - reserve, lambda line: len(self.write_line(line, tag)))

    def to_html(self, text: str, tag: str) -> str:
        return bbcode.to_html(text, tag, self.syntax)

    def reply_to_html(self, text: str, tag: str) -> str:
        """The HTML for one of the referee's own replies, which `render` wrote."""
        return self.to_html(text, tag)


@dataclass(frozen=True, slots=True)
class BBCodeWriter:
    """Writes a line as BBCode. The fields are what differs between forums."""

    escape: Callable[[str], str]
    mention: Callable[[Mention], str]
    copy: Callable[[str, str], str]  # writes a line to copy, given its command and the tag's name
    small: str  # the markup for small print, with {} for its text

    def line(self, line: Line, tag: str) -> str:
        return "".join([self._part(part, tag) for part in join_strings(line)])

    def _part(self, part: Inline, tag: str) -> str:
        match part:
            case str():
                return self._text(tidy(part))
            case Bold():
                return f"[b]{self._text(one_line(part.text))}[/b]" if part.text else ""
            case Link():
                return f"[url={address(part.url) or '#'}]{self._text(one_line(part.text or part.url))}[/url]"
            case Mention():
                return self.mention(replace(part, name=defuse_tags(one_line(part.name))))
            case Small():
                return self.small.format(self.line(list(part.parts), tag))
            case Copy():
                return self.copy(defuse_tags(one_line(part.command)), tag)

    def _text(self, text: str) -> str:
        return self.escape(defuse_quotes(text))
