"""Reads a text file in whichever encoding its editor saved it."""

import os

import click

MEGABYTE = 1_000_000


def read_text(path: str | os.PathLike[str], megabytes: int | None = None) -> str:
    """The text of a file, or of standard input for `-`, with its line ends as they are.

    `megabytes` limits the text's size as UTF-8, whatever the file's encoding.
    """
    name = "Standard input" if os.fspath(path) == "-" else click.format_filename(path)
    most = -1 if megabytes is None else 4 * megabytes * MEGABYTE + 8  # a character takes at most four bytes
    try:
        with click.open_file(path, "rb") as file:
            data = file.read(most)
    except OSError as error:
        raise click.ClickException(f"Can't read {name}: {error.strerror or error}.") from error
    too_long = click.ClickException(f"{name} is over the limit of {megabytes} MB.")
    if len(data) == most:
        raise too_long
    text = _decode(data)
    if "\0" in text:
        raise click.ClickException(f"{name} is not a text file. Save it as plain text, in UTF-8.")
    if megabytes is not None and len(text.encode()) > megabytes * MEGABYTE:
        raise too_long
    return text


def _decode(data: bytes) -> str:
    if data.isascii():
        return data.decode()  # ASCII needs no detection, and bs4 takes a tenth of a second to import
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
