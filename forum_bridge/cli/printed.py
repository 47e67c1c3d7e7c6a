"""`forum-bridge parse --move`: a printed move as a custom-moves file."""

import re

import click

from forum_bridge.built_in import built_in
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed.moves import checked_stats, moves_file


def print_move(name: str, text: str, stats: str | None) -> None:
    try:
        known = built_in().stats if stats is None else checked_stats(re.findall(r"[^\s,;]+", stats))
        file = moves_file(name, text, known, built_in())
    except Refusal as refusal:
        raise click.ClickException(refusal.cause) from None
    click.echo(file.encode(), nl=False)  # TOML is UTF-8, whatever the terminal's encoding
