"""Read a text file however its editor saved it."""

import codecs
import os
import sys
from typing import BinaryIO

import click

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = [
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
]
MEGABYTE = 1_000_000


def read_text(path: str | os.PathLike[str], megabytes: int | None = None) -> str:
    """The text of a file, or of standard input for `-`, with its line ends as they are.

    `megabytes` limits the text's size as UTF-8, whatever the file's encoding.
    """
    is_stdin = os.fspath(path) == "-"
    name = "Standard input" if is_stdin else click.format_filename(path)
    most = -1 if megabytes is None else 4 * megabytes * MEGABYTE + 8  # a character takes at most four bytes
    try:
        if is_stdin:
            data = _read(sys.stdin.buffer, most)
        else:
            with open(path, "rb") as file:  # noqa: PTH123 (importing pathlib would slow every start)
                data = _read(file, most)
    except OSError as error:
        raise click.ClickException(f"Can't read {name}: {error.strerror or error}.") from error
    too_long = click.ClickException(f"{name} is over the limit of {megabytes} MB.")
    if len(data) == most:
        raise too_long
    try:
        text = _decode(data)
    except UnicodeDecodeError as error:
        raise click.ClickException(
            f"{name} is not text, or is damaged at byte {error.start}. Save it as UTF-8."
        ) from error
    if "\0" in text:
        raise click.ClickException(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    if megabytes is not None and len(text.encode()) > megabytes * MEGABYTE:
        raise too_long
    return text


def _read(file: BinaryIO, most: int) -> bytes:
    """In pieces, since one `read` would first claim memory for the whole limit."""
    if most < 0:
        return file.read()
    data = bytearray()
    while piece := file.read(min(MEGABYTE, most - len(data))):
        data += piece
    return bytes(data)


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding).lstrip("\ufeff")
    # With no mark, UTF-16 shows in the zero byte that goes with each Latin letter.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > max(len(data) // 8, 4 * min(even, odd)):
        return data.decode("utf-16-be" if even > odd else "utf-16-le")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252")
