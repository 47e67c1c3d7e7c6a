"""Builds the forum adapter, the database and the rulebooks from the admin's settings."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

import click

from forum_bridge import bbcode, forums, settings
from forum_bridge.bridge import Config, Dependencies, Rulebooks
from forum_bridge.bridge.dependencies import AlertAddress
from forum_bridge.bridge.outbound import alerting
from forum_bridge.cli.files import read_text
from forum_bridge.forums import registry
from forum_bridge.forums.kind import Access
from forum_bridge.rules.rulebook import RulebookError
from forum_bridge.settings import Settings, SettingsError, reveal
from forum_bridge.store import Store, StoreError, backup, hosted

config_option = click.option(
    "--config",
    "config",
    type=click.Path(path_type=Path),
    envvar=f"{settings.PREFIX}CONFIG",
    help=f"The settings file.  [default: {settings.FILE}]",
)


@contextmanager
def explained() -> Iterator[None]:
    """Turns errors that the admin can mend into a message with no traceback."""
    try:
        yield
    except (SettingsError, StoreError, RulebookError, forums.ForumError) as error:
        raise click.ClickException(str(error)) from None


def read_settings(config: Path | None, default: str | None = None) -> Settings:
    """Reads the settings file and the environment. `default` is the TOML to use if there is no file."""
    file = config or Path(settings.FILE)
    found = settings.load(read_text(file) if config or file.exists() else default, file, os.environ)
    try:
        bbcode.check_tag_name(found.tag)
    except ValueError as error:
        raise SettingsError(f"The setting TAG can't be used: {error}") from None
    return found


def existing_store(found: Settings) -> Store:
    """Opens the database without creating or migrating it. Raises StoreError if it is missing or out of date."""
    backup.require_current(store := Store(found.database, migrate=False))
    return store


def connect(found: Settings, open_store: Callable[[], Store] | None = None) -> forums.Forum:
    """The forum's adapter. For hosted games it needs the database, which by default must exist and be current."""
    access = Access(
        url=found.url,
        api_key=reveal(found.api_key) or "",
        username=found.username or "",
        password=reveal(found.password) or "",
        forums=found.forums,
        public_url=found.public_url or "",
        store=open_store or partial(existing_store, found),
    )
    try:
        return registry.connect(found.forum, access)
    except ValueError as error:
        raise SettingsError(str(error)) from None


def rulebooks(found: Settings) -> Rulebooks:
    def read(files: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(file, read_text(file)) for file in files]

    return Rulebooks(read(found.moves), {game: read(files) for game, files in found.game_moves.items()})


def alert_addresses(found: Settings) -> tuple[AlertAddress, ...]:
    addresses = tuple(
        AlertAddress(game.strip(), url.get_secret_value().strip(), for_mc)
        for game, alerts in found.alerts.items()
        for for_mc, urls in ((False, alerts.table), (True, alerts.mc))
        for url in urls
    )
    try:
        wrong = next((address for address in addresses if not alerting.is_valid(address.url)), None)
    except ImportError:
        raise SettingsError('The setting ALERTS needs Apprise: install forum-bridge with the "alerts" extra.') from None
    if wrong:
        kind = "mc" if wrong.for_mc else "table"
        raise SettingsError(f"The setting ALERTS has a `{kind}` address for {wrong.game} that Apprise can't use.")
    return addresses


def dependencies(found: Settings) -> Dependencies:
    open_store = cache(partial(Store, found.database))  # opened late, so that wrong settings create no database
    books, alerts = rulebooks(found), alert_addresses(found)
    forum, store = connect(found, open_store), open_store()
    with store.read() as tx:
        games = hosted.games_of_other_kind(tx, registry.kind(found.forum).in_database)
    if games:
        store.close()
        raise StoreError(f"The database {store.label} holds {games}. Use another folder, or another DATABASE.")
    archives = Path(found.archives) if found.archives else (store.path.parent if store.path else Path()) / "archives"
    config = Config(
        tag=found.tag,
        poll_seconds=found.poll_seconds,
        forums=found.forums,
        moderators=found.moderators,
        public_url=found.public_url,
        archives=archives,
        calls_at_once=found.calls_at_once,
        longest_reply=found.longest_reply,
        alerts=alerts,
    )
    return Dependencies(store, forum, config, books)
