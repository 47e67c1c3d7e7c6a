"""`forum-bridge host`: starts or resumes a game with no forum, and serves every such game."""

import logging
import socket
import time
from contextlib import closing, suppress
from dataclasses import replace
from ipaddress import ip_address
from pathlib import Path

import click

from forum_bridge import commands, settings
from forum_bridge.admin.setup import write_private
from forum_bridge.bridge import Dependencies, Service
from forum_bridge.bridge.inbound.hints import Hints
from forum_bridge.cli import webserver, wiring
from forum_bridge.cli.commands import serve
from forum_bridge.forums import Hint, Place
from forum_bridge.forums.none.adapter import OwnForum, path_of
from forum_bridge.forums.none.people import NotDone, People
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import StartGame
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.settings import reveal
from forum_bridge.store import hosted
from forum_bridge.store.lease import AlreadyServed
from webhook import create_app
from webhook.hosted.guard import game_in

SETTINGS = """# Written by `forum-bridge host`, so that `backup`, `archive` and the other commands find its games.
forum = "none"
# public_url = "https://referee.example"  # where players reach the service, if it is behind a proxy
"""
ONLY_HERE = """Only this computer can reach it. For players on your network, add --host 0.0.0.0. For others,
put an HTTPS proxy or tunnel in front, and set public_url in forum-bridge.toml to its address."""
START_TIMEOUT_SECONDS = 20  # how long to wait for the referee to start the game


@click.command("host")
@click.argument("game", nargs=-1, required=True, metavar="GAME")
@click.option("--mc", default="MC", show_default=True, metavar="NAME", help="What a new game calls its MC.")
@click.option("--new-link", is_flag=True, help="Print a new address for the MC. The old one stops working.")
@serve.options
def command(
    game: tuple[str, ...], mc: str, new_link: bool, host: str, port: int, verbose: bool, config: Path | None
) -> None:
    """Referee GAME with no forum's help: players use private links, and paste the results on any forum.

    It starts the game if it is new, and serves every game in the database until SIGTERM or Ctrl-C.
    """
    with webserver.stoppable(logging.DEBUG if verbose else logging.INFO), wiring.explained():
        found = wiring.read_settings(config, default=SETTINGS)
        if found.forum != "none":
            raise click.ClickException(f"The settings here are for a forum at {found.url}. Use another folder.")
        deps = wiring.dependencies(found)
        opener = _GameOpener(deps, " ".join(game), mc, new_link)
        host_name = socket.gethostname() if host in ("", "0.0.0.0", "::") else host
        site = found.public_url or webserver.address(host_name, port)
        try:
            service = Service(replace(deps, config=replace(deps.config, public_url=site)))
        except AlreadyServed:
            with closing(deps.store):
                opener.open(site)
            click.echo("The forum-bridge that is running already serves this game.")
            if not found.public_url:
                click.echo(f"If its port is not {port}, put the right one in the address.")
            return
        listener = webserver.listen(host, port)
        listening_on, port, *_ = listener.getsockname()
        if config is None:
            # Only its owner may read the file, because the admin may add secrets, such as the addresses for alerts.
            with suppress(OSError):
                write_private(Path(settings.FILE), SETTINGS.encode(), replace=False)

        def ready() -> None:
            opener.open(found.public_url or webserver.address(host_name, port))
            if not found.public_url and ip_address(listening_on).is_loopback:
                click.echo(ONLY_HERE)
            click.echo("Ctrl-C stops it. The same command resumes it, with nothing lost.")

        webserver.run(create_app(service, metrics_token=reveal(found.metrics_token)), service, listener, ready)


class _GameOpener:
    """Starts or resumes one game. Creating this checks the game's name, and nothing is changed until `open`."""

    def __init__(self, deps: Dependencies, typed: str, mc: str, new_link: bool) -> None:
        assert isinstance(deps.forum, OwnForum)
        self.deps, self.people, self.mc, self.new_link = deps, People(deps.forum), mc, new_link
        self.name = _game_name(deps, typed)
        threads = self.people.threads()
        self.thread = next((each for each in threads if names.same(each.title, self.name)), None)
        self.others = [each.title for each in threads if each is not self.thread]
        if new_link and self.thread is None:
            here = f"The games here: {names.listed(self.others)}." if self.others else "Is this the right folder?"
            raise click.ClickException(f"{deps.store.label} has no game called {self.name}. {here}")

    def open(self, site: str) -> None:
        thread, key = (self.thread, None) if self.thread else self._start()
        if self.new_link:
            # The link is for today's first MC. Whoever started the game may no longer be an MC.
            head = game_in(self.deps.store, thread)
            key = self.people.renew(int(head.game.mcs[0]) if head else thread.starter_id)
        click.echo(f"{'Resumed' if self.thread else 'Started'} {thread.title}, in {self.deps.store.label}.")
        if self.others:
            click.echo(f"Also served: {names.listed(self.others)}.")
        if key:
            click.echo(f"The MC's private address, shown only this once:\n\n    {site}{path_of(thread)}{key}\n")
        else:
            click.echo(f"It is at {site}{path_of(thread)}\nIf the MC's private address is lost, add --new-link.")

    def _start(self) -> tuple[hosted.Place, str]:
        """Posts `start game` in a new thread, and waits for the referee. Returns the thread and the MC's key."""
        tag = self.deps.config.tag
        try:
            thread, key = self.people.start_thread(self.name, self.mc, f"[{tag}]{_start_line(self.name)}[/{tag}]")
        except NotDone as error:
            raise click.ClickException(f"--mc can't be used. {error}") from None
        Hints(self.deps).store([Hint(Place("thread", str(thread.id)))])
        deadline = time.monotonic() + START_TIMEOUT_SECONDS
        while not game_in(self.deps.store, thread) and time.monotonic() < deadline:
            time.sleep(0.1)
        return thread, key


def _start_line(name: str) -> str:
    return commands.write(StartGame(commands.spell(name)))


def _game_name(deps: Dependencies, typed: str) -> str:
    """The game's name as the referee will read it in `start game`. Raises ClickException if it can't be a name."""
    try:
        read = commands.read(_start_line(commands.tidy(typed)), commands.Vocabulary(deps.rulebooks.common))
    except Refusal as refusal:
        raise click.ClickException(f"That can't name a game. {refusal.cause}") from None
    if not isinstance(read, StartGame) or read.url:
        raise click.ClickException("That can't name a game. Give its name alone, with no address.")
    return names.unquoted(read.name)
