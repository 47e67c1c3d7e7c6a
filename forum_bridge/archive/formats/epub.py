"""An archive as an EPUB 3 book."""

import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from datetime import UTC
from typing import BinaryIO
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from forum_bridge.archive.formats.book import sections
from forum_bridge.archive.formats.html import render
from forum_bridge.archive.model import Archive

CHAPTER_BYTES = 200_000  # e-readers stall on large files. A single larger post gets a chapter to itself.
CHAPTER_POSTS = 50
_SIGNATURES = {"png": rb"\x89PNG", "jpeg": rb"\xff\xd8", "gif": rb"GIF8", "webp": rb"(?s)RIFF....WEBP"}


def write(archive: Archive, out: BinaryIO) -> None:
    with ZipFile(out, "w") as zipped:
        book = _Book(archive, zipped)
        book.add("mimetype", b"application/epub+zip", ZIP_STORED)
        book.add("META-INF/container.xml", book.render("container.xml"))
        book.add("book/book.css", book.render("book.css"))
        book.page("front", "Title page", part="front")
        for first, last, text in _chapters(book.posts()):
            label = f"Post {first}" if first == last else f"Posts {first} to {last}"
            book.page(f"posts-{first}", label, part="posts", text=text.decode())
        if archive.game and archive.game.harm:
            book.page("harm", "Harm", part="harm")
        if archive.game and archive.game.seeds:
            book.page("dice", "Dice", part="dice")
        book.add("book/nav.xhtml", book.render("chapter.xhtml", label="Contents", part="nav", pages=book.pages))
        images = [name for name in book.images.values() if name]
        # Readers from before EPUB 3.3 need not know WebP, so it must have a fallback.
        if has_webp := any(name.endswith(".webp") for name in images):
            book.add("book/webp.svg", book.render("webp.svg"))
        package = book.render(
            "package.opf",
            pages=book.pages,
            images=images,
            has_webp=has_webp,
            identifier=uuid5(NAMESPACE_URL, ascii((archive.url, archive.title))).urn,
            modified=f"{archive.made_at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}",
        )
        book.add("book/package.opf", package)


class _Book:
    def __init__(self, archive: Archive, zipped: ZipFile) -> None:
        self.archive, self.zipped = archive, zipped
        self.pages: list[tuple[str, str]] = []
        self.images: dict[str, str | None] = {}

    def add(self, name: str, data: bytes, compression: int = ZIP_DEFLATED) -> None:
        entry = ZipInfo(name)  # with a fixed date, so that the same archive gives the same bytes
        entry.external_attr = 0o644 << 16
        self.zipped.writestr(entry, data, compression)

    def render(self, template: str, **values: object) -> bytes:
        return b"".join(render(template, self.archive, self._picture, **values))

    def page(self, name: str, label: str, **values: object) -> None:
        self.add(f"book/{name}.xhtml", self.render("chapter.xhtml", label=label, **values))
        self.pages.append((name, label))

    def posts(self) -> Iterator[bytes]:
        for number, section in enumerate(sections(self.archive), 1):
            yield self.render("section.html", number=number, section=section)

    def _picture(self, key: str) -> tuple[str | None, str | None]:
        if not (image := self.archive.images.get(key)):
            return None, None
        if key not in self.images:
            try:
                data = b64decode(image.base64)
            except ValueError:
                data = b""
            kind = next((kind for kind, start in _SIGNATURES.items() if re.match(start, data)), None)
            self.images[key] = name = kind and f"image-{len(self.images)}.{kind}"
            if name:
                self.add(f"book/{name}", data, ZIP_STORED)
        return self.images[key], image.url


def _chapters(posts: Iterable[bytes]) -> Iterator[tuple[int, int, bytes]]:
    """Each chapter's first and last post numbers, and its text."""
    first, number, text = 1, 0, b""
    for number, post in enumerate(posts, 1):
        if text and (len(text) + len(post) > CHAPTER_BYTES or number - first == CHAPTER_POSTS):
            yield first, number - 1, text
            first, text = number, b""
        text += post
    if text:
        yield first, number, text
