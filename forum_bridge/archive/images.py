"""Which images an archive embeds, and how much room they may take."""

from typing import Literal

MAX_IMAGE_BYTES = 2 * 1024 * 1024
MAX_TOTAL_IMAGE_BYTES = 50 * 1024 * 1024

MediaType = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]


def media_type(data: bytes) -> MediaType | None:
    """By the first bytes, since a name or a header can lie. SVG is left out: it can hold scripts."""
    if data.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if data.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    if data.startswith((b"GIF87a", b"GIF89a")):
        return "image/gif"
    if data.startswith(b"RIFF") and data[8:12] == b"WEBP":
        return "image/webp"
    return None
