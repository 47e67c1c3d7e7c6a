"""Which images an archive embeds, and how much room they may take."""

import hashlib
import re
from base64 import b64encode
from dataclasses import dataclass, field

from forum_bridge.archive.model import Archive, Image, MediaType

MAX_IMAGE_BYTES = 2 * 1024 * 1024
MAX_TOTAL_IMAGE_BYTES = 50 * 1024 * 1024


def media_type(data: bytes) -> MediaType | None:
    """An image's type, from its first bytes, since a file name can lie. SVG is left out: it can hold scripts."""
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if data.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    if data.startswith((b"GIF87a", b"GIF89a")):
        return "image/gif"
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "image/webp"
    return None


def data_uri(archive: Archive, key: str) -> str | None:
    """An embedded image as a `data:` URI. None if the archive has no such image, or if its data is not Base64."""
    image = archive.images.get(key)
    if image is None or not re.fullmatch(r"[A-Za-z0-9+/]+={0,2}", image.base64):
        return None
    return f"data:{image.media_type};base64,{image.base64}"


@dataclass
class Embedded:
    """The images embedded so far. Identical images are stored once, and `size` is the total in bytes."""

    images: dict[str, Image] = field(default_factory=dict)
    size: int = 0

    @property
    def room(self) -> int:
        """The most bytes that another image may have."""
        return min(MAX_IMAGE_BYTES, MAX_TOTAL_IMAGE_BYTES - self.size)

    def add(self, data: bytes, url: str) -> str | None:
        """Embeds an image, and returns its key. Returns None if the data is not an image, or is too large."""
        key = hashlib.sha256(data).hexdigest()[:24]
        if key not in self.images and len(data) <= self.room and (kind := media_type(data)):
            self.size += len(data)
            self.images[key] = Image(media_type=kind, base64=b64encode(data).decode(), url=url)
        return key if key in self.images else None
