"""`forum-bridge parse`: show which of a post's tags would run, or turn a move's rulebook text into a custom move.

A tag that would run is "live". One that would not, because it is inside a quote for example, is "dead".
"""

import json

import click

from forum_bridge import bbcode
from forum_bridge.cli.files import read_text
from forum_bridge.forums import registry


def _tag_name(ctx: click.Context, parameter: click.Parameter, tag: str) -> str:
    try:
        bbcode.check_tag_name(tag)
    except ValueError as error:
        raise click.BadParameter(str(error)) from error
    return tag


@click.command("parse")
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each tag's offsets in characters.")
@click.option(
    "--forum",
    type=click.Choice(registry.NAMES, case_sensitive=False),
    default=registry.DEFAULT,
    show_default=True,
    help="Whose markup the post is in.",
)
@click.option(
    "--tag",
    metavar="NAME",
    default="move",
    envvar="FORUM_BRIDGE_TAG",
    callback=_tag_name,
    show_default=True,
    show_envvar=True,
    help="The move tag's name.",
)
@click.option("--move", metavar="NAME", help="Read FILE as the printed text of a move, and print a custom-moves file.")
@click.option("--stats", metavar="A,B,C", help="With --move: the game's stats.  [default: Apocalypse World's]")
def command(file: str, as_json: bool, forum: str, tag: str, move: str | None, stats: str | None) -> None:
    """Show the live move tags in the post in FILE, or on standard input if FILE is -."""
    if (as_json and move is not None) or (stats is not None and move is None):
        raise click.UsageError("--stats goes with --move, and --json does not.")
    if move is not None:
        from forum_bridge.cli.printed import print_move

        print_move(move, bbcode.to_text(read_text(file, megabytes=1), tag, registry.kind(forum).dialect.syntax), stats)
        return
    scan = bbcode.find_tags(read_text(file, megabytes=1), tag, registry.kind(forum).dialect.syntax)
    if as_json:
        click.echo(json.dumps({"tags": [{"text": t.text, "start": t.start, "end": t.end} for t in scan.tags]}))
        return
    lines = [f"[{tag}]{found.text}[/{tag}]" for found in scan.tags] or ["No live tags."]
    if scan.dead:
        from forum_bridge.replies.service.notices import why_dead  # slow to import, and seldom needed

        lines += [f"Dead: [{tag}]{dead.text}[/{tag}]. {why_dead(dead, tag)}" for dead in scan.dead]
    click.echo("\n".join(lines))
