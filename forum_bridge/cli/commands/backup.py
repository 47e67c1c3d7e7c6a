"""`forum-bridge backup`: copies the database."""

import os
from contextlib import closing
from pathlib import Path

import click

from forum_bridge.cli import wiring
from forum_bridge.store import Store, backup


@click.command("backup")
@click.argument("file", type=click.Path(readable=False))
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@wiring.config_option
def command(file: str, force: bool, config: Path | None) -> None:
    """Copy the database into FILE, one SQLite file. The service may be running."""
    if file == "-" or file.endswith(("/", os.sep)):
        raise click.ClickException(f"{file} is not a file. Name the backup itself, like backups/monday.db.")
    with wiring.explained(), closing(Store(wiring.read_settings(config).database, migrate=False)) as store:
        backup.save(store, Path(os.path.expanduser(file)), force)  # noqa: PTH111 (Path.expanduser can raise)
    click.echo(f"Copied {store.label} to {file}. It holds sealed picks and dice seeds, so keep it private.")
