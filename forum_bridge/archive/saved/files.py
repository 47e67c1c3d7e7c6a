"""Finds and decodes the pages that a browser saved, and loads the images that it saved with them."""

import codecs
import email
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from bs4.dammit import UnicodeDammit

from forum_bridge.archive.images import MAX_IMAGE_BYTES

MB = 1024 * 1024
MAX_PAGE_BYTES = 10 * MB
MAX_BUNDLE_BYTES = 60 * MB

_BUNDLES = {".mhtml", ".mht"}  # a page and its images in one file
_SUFFIXES = {".htm", ".html", ".xhtml", *_BUNDLES}
# A browser saves the images of "thread.html" in a side folder, "thread_files". The ending depends on its language.
SIDE_FOLDERS = (
    *("_files", ".files", "_file", "-Dateien", "-filer", "_archivos", "_arquivos", "_bestanden", "_bylos", "_datoteke"),
    *("_dosyalar", "_elemei", "_failid", "_fails", "_fajlovi", "_ficheiros", "_fichiers", "_fitxategiak", "_fitxers"),
    *("_pliki", "_soubory", "_tiedostot"),
)


class PageError(Exception):
    """A file that can't be read as a page of the thread. The message names the file and the cause."""


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    address: str  # where the browser says that it saved the page from
    parts: dict[str, bytes] = field(default_factory=dict)  # an MHTML file's images, by address

    @cached_property
    def _side_folders(self) -> list[Path]:
        home = self.path.parent.resolve()
        return [folder for end in SIDE_FOLDERS if (folder := home / (self.path.stem + end)).is_dir()]

    def image(self, src: str) -> bytes | None:
        """The image that the browser saved for this `src`. One that is too large is cut off just past the limit."""
        if src in self.parts:
            return self.parts[src]
        with suppress(OSError, ValueError, RuntimeError):
            for folder, name in product(self._side_folders, (unquote(src), src)):
                file = (folder.parent / name).resolve()
                if file.is_relative_to(folder) and file.is_file():
                    with file.open("rb") as stream:
                        return stream.read(MAX_IMAGE_BYTES + 1)
        return None


def find(paths: Sequence[Path]) -> list[Path]:
    """The given files, and the pages in the given folders and their subfolders, with no repeats."""
    found: dict[Path, Path] = {}
    for path in paths:
        try:
            files = _pages_in(path) if path.is_dir() else [path]
            found |= {file.resolve(): file for file in files}
        except (OSError, RuntimeError) as error:
            raise PageError(f"{path}: can't be read ({error}).") from error
        if not files:
            raise PageError(f"{path}: the folder holds no .html, .htm, .xhtml or .mhtml file.")
    if not found:
        raise PageError("No saved page was named.")
    return [found[key] for key in sorted(found)]


def _pages_in(folder: Path) -> list[Path]:
    pages = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            pages += [path] if path.suffix.lower() in _SUFFIXES else []
        elif not path.is_symlink() and not path.name.endswith(SIDE_FOLDERS):
            pages += _pages_in(path)
    return pages


def load(path: Path) -> Source:
    bundle = path.suffix.lower() in _BUNDLES
    limit = MAX_BUNDLE_BYTES if bundle else MAX_PAGE_BYTES
    try:
        if not path.is_file():
            raise PageError(f"{path}: there is no such file.")
        if path.stat().st_size > limit:
            raise PageError(f"{path}: the file is over the limit of {limit // MB} MB.")
        data = path.read_bytes()
    except OSError as error:
        raise PageError(f"{path}: can't be read ({error.strerror}).") from error
    source = _from_mhtml(path, data) if bundle else _from_html(path, data)
    if not source.text.strip():
        raise PageError(f"{path}: the file is empty. Save the page again.")
    return source


def _from_html(path: Path, data: bytes) -> Source:
    text = _decode(path, data)
    noted = re.search(r"<!-- saved from url=\(\d+\)(\S+)", text[:2000])
    return Source(path, text, noted[1] if noted else "")


def _from_mhtml(path: Path, data: bytes) -> Source:
    text, address, parts = None, "", {}
    for part in email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8)).walk():
        body = part.get_payload(decode=True)
        if not isinstance(body, bytes):
            continue
        location = "".join(str(part["Content-Location"] or "").split())
        if text is None and part.get_content_type() == "text/html":
            if len(body) > MAX_PAGE_BYTES:
                raise PageError(f"{path}: its page is over the limit of {MAX_PAGE_BYTES // MB} MB.")
            text, address = _decode(path, body, part.get_content_charset()), location
        elif part.get_content_maintype() == "image" and location:
            parts[location] = body
    if text is None:
        raise PageError(f"{path}: the file holds no web page.")
    return Source(path=path, text=text, address=address, parts=parts)


def _decode(path: Path, data: bytes, label: str | None = None) -> str:
    """Tries UTF-8 before the declared encoding, since a page saved again as UTF-8 keeps its old declaration."""
    decoded = UnicodeDammit(data, user_encodings=["utf-8", label or "utf-8"], is_html=True)
    declared, used = label or decoded.declared_html_encoding or "utf-8", decoded.original_encoding or ""
    if used != declared and not used.startswith("utf"):  # the library had to guess
        raise PageError(f"{path}: it is damaged, or its encoding is not {declared!r}. Save the page again, as UTF-8.")
    text = decoded.unicode_markup or ""
    # A control code here is Windows punctuation that some program took for Latin-1.
    return re.sub("[\x80-\x9f]", lambda code: code[0].encode("latin-1").decode("cp1252", "ignore"), text)
