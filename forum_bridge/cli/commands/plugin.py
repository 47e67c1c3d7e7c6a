"""`forum-bridge plugin`: writes the files that the admin installs on the forum."""

from pathlib import Path

import click

from forum_bridge.admin import plugins
from forum_bridge.cli import wiring
from forum_bridge.forums import registry

FORUMS = [name for name, kind in registry.kinds().items() if kind.plugin]


@click.command("plugin")
@click.argument("forum", type=click.Choice(FORUMS, case_sensitive=False))
@click.option(
    "--output",
    "-o",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    default=".",
    help="The folder to write in. An earlier copy there is replaced.  [default: this one]",
)
@wiring.config_option
def command(forum: str, folder: Path, config: Path | None) -> None:
    """Write the forum's plugin, which shows moves as badges and sends webhooks, and print how to install it."""
    with wiring.explained():
        # FORUM and URL are required settings, but this command needs neither, and they may not be set yet.
        found = wiring.read_settings(config, default=f'forum = "{forum}"\nurl = "https://forum.example"')
    try:
        plugins.write(forum, folder, found.tag)
    except ValueError as error:
        raise click.ClickException(f"The setting TAG can't be used: {error}.") from None
    except OSError as error:
        raise click.ClickException(f"Can't write {error.filename or folder}: {error.strerror or error}.") from None
    for number, step in enumerate(plugins.steps(forum, folder, found.tag, found.public_url), 1):
        click.echo(f"{number}. " + step.replace("\n", "\n   "))
    if not found.public_url:
        click.echo(f"\nPUBLIC_URL is not set. For {plugins.NO_ADDRESS}, put the referee's address.")
    if not found.webhook_secret:
        click.echo("\nWEBHOOK_SECRET is not set, so the referee takes no webhooks yet. `forum-bridge init` makes one.")
