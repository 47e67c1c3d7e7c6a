"""Writes an archive as one HTML file, which has no scripts and loads nothing from the network."""

from collections.abc import Iterator
from functools import cache, partial
from typing import BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from forum_bridge.archive.clean import language_tag, without_table_page, xml_safe
from forum_bridge.archive.formats import book, chart
from forum_bridge.archive.formats.post_tree import ImageSrc
from forum_bridge.archive.formats.post_xhtml import href, xhtml
from forum_bridge.archive.images import data_uri
from forum_bridge.archive.model import Archive

_PIECES_AT_A_TIME = 200


def write(archive: Archive, out: BinaryIO) -> None:
    image_src, chapters = partial(data_uri, archive), book.chapters(archive)
    out.writelines(render("page.html", archive, image_src, chapters=chapters, files_of_posts={}))


def render(template: str, archive: Archive, image_src: ImageSrc, **values: object) -> Iterator[bytes]:
    """Renders a template as a stream of UTF-8 pieces. The EPUB writer uses this too."""
    values |= {
        "archive": archive,
        "title": xml_safe(archive.title).strip() or "Untitled thread",
        "language": language_tag(archive.language),
        "body": partial(xhtml, image_src=image_src),
    }
    pieces = _templates().get_template(template).stream(values)
    pieces.enable_buffering(_PIECES_AT_A_TIME)
    return (without_table_page(xml_safe(piece).encode()) for piece in pieces)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("forum_bridge.archive.formats"),
        auto_reload=False,  # otherwise Jinja would check the template's file for each post
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(moment=book.moment, harm=book.harm, chart=chart.svg, href=href)
    return templates
