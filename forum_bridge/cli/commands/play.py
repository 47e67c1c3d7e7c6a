"""`forum-bridge play`: plays a scripted scene, and prints its transcript."""

import json
from pathlib import Path

import click

from forum_bridge.bridge import Rulebooks
from forum_bridge.cli.files import read_text
from forum_bridge.rules.rulebook import RulebookError
from forum_bridge.scenes import playing, report, script


@click.command("play")
@click.argument("scene", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print each step's replies, rolls and state as JSON.")
def command(scene: Path, as_json: bool) -> None:
    """Play the scripted game in SCENE, a TOML file, and print the thread and the private messages."""
    try:
        loaded = script.load(scene, read_text)
        for warning in Rulebooks(loaded.moves).warnings:
            click.echo(f"Warning: {warning}", err=True)
        played = playing.play(loaded)
    except (script.SceneError, RulebookError) as error:
        raise click.ClickException(str(error)) from None
    if as_json:
        click.echo(json.dumps({"steps": [each.as_json() for each in played]}, indent=1))
    else:
        click.echo(report.transcript(played), nl=False)
