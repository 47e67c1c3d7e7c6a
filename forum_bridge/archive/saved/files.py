"""The files that a browser saves: finding the pages, decoding them, and the pictures kept beside them."""

import base64
import codecs
import email
import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from bs4.dammit import EncodingDetector

from forum_bridge.archive.images import MAX_IMAGE_BYTES, MAX_TOTAL_IMAGE_BYTES, media_type
from forum_bridge.archive.model import Image

MB = 1024 * 1024
MAX_PAGE_BYTES = 10 * MB
MAX_BUNDLE_BYTES = 60 * MB

_BUNDLES = {".mhtml", ".mht"}
_SUFFIXES = {".htm", ".html", ".xhtml", *_BUNDLES}
# Browsers name the folder beside a page in their own language.
_SIDE_FOLDERS = ("_files", "-Dateien", "_fichiers", "_archivos", "_arquivos", "_bestanden", "_pliki", "-filer")
_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# Browsers read these labels as a wider encoding, and pages rely on it.
_WIDER = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}
_LABELS = {"windows-874": "cp874", "windows-31j": "cp932", "x-sjis": "cp932", "iso-8859-8-i": "iso-8859-8"}


class PageError(Exception):
    """A file that can't be read as a page of the thread. The message names the file and the cause."""


@dataclass(frozen=True)
class Source:
    path: Path
    text: str
    address: str  # where the browser says that it saved the page from
    parts: dict[str, bytes] = field(default_factory=dict)  # an MHTML file's pictures, by address

    def picture(self, src: str) -> bytes | None:
        """What the browser saved for this `src`, read no further than a byte past the limit."""
        if src in self.parts:
            return self.parts[src]
        with suppress(OSError, ValueError, RuntimeError):
            home = self.path.parent.resolve()
            for name in (unquote(src), src):
                file = (home / name).resolve()
                if any(file.is_relative_to(home / (self.path.stem + end)) for end in _SIDE_FOLDERS) and file.is_file():
                    with file.open("rb") as stream:
                        return stream.read(MAX_IMAGE_BYTES + 1)
        return None


@dataclass
class Pictures:
    """The pictures embedded so far, each once, within the limits."""

    images: dict[str, Image] = field(default_factory=dict)
    size: int = 0

    def add(self, data: bytes, url: str) -> str | None:
        kind = media_type(data)
        if kind is None or len(data) > MAX_IMAGE_BYTES:
            return None
        key = hashlib.sha256(data).hexdigest()[:16]
        if key not in self.images:
            if self.size + len(data) > MAX_TOTAL_IMAGE_BYTES:
                return None
            self.size += len(data)
            self.images[key] = Image(media_type=kind, base64=base64.b64encode(data).decode(), url=url)
        return key


def find(paths: Sequence[Path]) -> list[Path]:
    """Each file named, and each page in the folders named, once."""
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
        elif not path.is_symlink() and not path.name.endswith(_SIDE_FOLDERS):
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
    source = _unbundle(path, data) if bundle else _single(path, data)
    if not source.text.strip():
        raise PageError(f"{path}: the file is empty. Save the page again.")
    return source


def _single(path: Path, data: bytes) -> Source:
    text = _decode(path, data)
    noted = re.search(r"<!-- saved from url=\(\d+\)(\S+)", text[:2000])
    return Source(path, text, noted[1] if noted else "")


def _unbundle(path: Path, data: bytes) -> Source:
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
    try:
        text = data.decode(_encoding(data, label), "replace")
    except (LookupError, UnicodeError) as error:
        raise PageError(f"{path}: the page declares an unknown encoding. Save it again as UTF-8.") from error
    # A control code here is Windows punctuation that some program took for Latin-1.
    text = re.sub("[\x80-\x9f]", lambda code: code[0].encode("latin-1").decode("cp1252", "ignore"), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes, label: str | None) -> str:
    for bom, name in _BOMS.items():
        if data.startswith(bom):
            return name
    if data[:200].count(0) > 50:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    label = label or EncodingDetector.find_declared_encoding(data, is_html=True, search_entire_document=False)
    # Browser extensions can push the declaration far down the head.
    if not label and (late := re.search(rb"(?i)<meta[^<>]{1,200}charset=[\"']?([\w-]+)", data)):
        label = late[1].decode()
    name = codecs.lookup(_LABELS.get(label or "", label or "utf-8")).name
    # A page that was saved again as UTF-8 keeps its old label. Other encodings are all but never valid UTF-8.
    if not name.startswith("utf") and (data.isascii() or data.decode("utf-8", "ignore").encode() != data):
        return _WIDER.get(name, name)
    # With stray high bytes and not one UTF-8 letter, an editor saved it again as "ANSI".
    return "cp1252" if not data.isascii() and data.decode("utf-8", "ignore").isascii() else "utf-8"
