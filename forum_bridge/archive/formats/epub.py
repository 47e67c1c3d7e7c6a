"""Writes an archive as an EPUB 3 book."""

from base64 import b64decode
from contextlib import suppress
from datetime import UTC
from typing import BinaryIO
from uuid import NAMESPACE_URL, uuid5
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from forum_bridge.archive.formats.book import Chapter, chapters
from forum_bridge.archive.formats.html import render
from forum_bridge.archive.images import media_type
from forum_bridge.archive.model import Archive

# E-readers stall on large files, so a chapter is split at these limits. A single larger post gets a file to itself.
FILE_BYTES = 200_000
FILE_POSTS = 50


def write(archive: Archive, out: BinaryIO) -> None:
    with ZipFile(out, "w") as zipped:
        book = _Book(archive, zipped)
        book.add("mimetype", b"application/epub+zip", ZIP_STORED)
        book.add("META-INF/container.xml", book.render("container.xml"))
        book.add("book/book.css", book.render("book.css"))
        book.page("front", "Title page", part="front")
        for chapter in chapters(archive):
            book.chapter(chapter)
        if archive.game and archive.game.harm:
            book.page("harm", "Harm", part="harm")
        if archive.game and archive.game.seeds:
            book.page("dice", "Dice", part="dice")
        book.add("book/nav.xhtml", book.render("chapter.xhtml", label="Contents", part="nav", contents=book.contents))
        images = list(book.images.values())
        # Before EPUB 3.3, e-readers were not required to support WebP, so validators demand a fallback image.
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
        self.pages: list[str] = []
        self.contents: list[tuple[str, str]] = []  # each listed page's name and heading
        self.files_of_posts: dict[int, str] = {}  # the file that each post is in, by the post's number
        self.images: dict[str, str] = {}  # each image's file name, by its key

    def add(self, name: str, data: bytes, compression: int = ZIP_DEFLATED) -> None:
        entry = ZipInfo(name)  # its date is left at the default, so that the same archive gives the same bytes
        entry.external_attr = 0o644 << 16
        self.zipped.writestr(entry, data, compression)

    def render(self, template: str, **values: object) -> bytes:
        return b"".join(render(template, self.archive, self._image_src, **values))

    def page(self, name: str, label: str, *, continues: bool = False, **values: object) -> None:
        """Adds a page. One that `continues` a chapter has no heading, and is not listed in the contents."""
        self.add(f"book/{name}.xhtml", self.render("chapter.xhtml", label=label, continues=continues, **values))
        self.pages.append(name)
        if not continues:
            self.contents.append((name, label))

    def chapter(self, chapter: Chapter) -> None:
        """Adds a chapter, as several pages if it is long."""
        files: list[list[bytes]] = [[]]
        first = len(self.pages)
        for section in chapter.sections:
            text = self.render("sections.html", sections=[section], files_of_posts=self.files_of_posts)
            if files[-1] and (sum(map(len, files[-1])) + len(text) > FILE_BYTES or len(files[-1]) == FILE_POSTS):
                files.append([])
            files[-1].append(text)
            self.files_of_posts[section.number] = f"posts-{first + len(files) - 1}.xhtml"
        for index, texts in enumerate(files):
            text = b"".join(texts)
            self.page(f"posts-{first + index}", chapter.title, continues=index > 0, part="posts", text=text.decode())

    def _image_src(self, key: str) -> str | None:
        """An image's file name. The image is added to the book the first time that this is asked for."""
        if key in self.archive.images and key not in self.images:
            with suppress(ValueError):
                data = b64decode(self.archive.images[key].base64)
                if kind := media_type(data):  # the media type that the archive states may be wrong
                    self.images[key] = f"image-{len(self.images)}.{kind.removeprefix('image/')}"
                    self.add(f"book/{self.images[key]}", data, ZIP_STORED)
        return self.images.get(key)
