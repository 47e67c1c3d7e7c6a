"""`forum-bridge outbox`: the replies that have not gone out. Their text is never shown, since it may be private."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import click

from forum_bridge.admin.durations import duration
from forum_bridge.bridge.outbound.address import Address
from forum_bridge.cli import wiring
from forum_bridge.invisible import printable
from forum_bridge.store import Tx, inbox, log, outbox
from forum_bridge.store.outbox import Reply

_RETRIED = {
    "queued": "is due now.",
    "unsure": "may be on the forum already. The referee will look at its next try, and send it only if it is absent.",
    "parked": "is due now. The referee will look for it on the forum, and send it only if it is absent.",
}


@contextmanager
def _opened(config: Path | None, write: bool = False) -> Iterator[Tx]:
    # --config may come before `list`, `retry` or `drop`, or after it. In both places it overrides the environment.
    context = click.get_current_context()
    if context.parent and context.get_parameter_source("config") != click.core.ParameterSource.COMMANDLINE:
        config = context.parent.params.get("config") or config
    with wiring.explained():
        store = wiring.existing_store(wiring.read_settings(config))
        with closing(store), store.write() if write else store.read() as tx:
            yield tx


def _row(reply: Reply, games: dict[int, str], now: float) -> list[str]:
    address = Address.of(reply.address)
    where = (
        f"{reply.name} (account {address.target})" if address.kind == "person" else f"{address.kind} {address.target}"
    )
    game = f"{reply.game_id} {games.get(reply.game_id, '')}" if reply.game_id else "-"
    cells = (reply.ref, game, where, duration(now - reply.queued_at), reply.state, reply.error or "-")
    return [printable(cell.partition("\n")[0]) for cell in cells]


def _show(config: Path | None) -> None:
    with _opened(config) as tx:
        replies, set_aside = outbox.listed(tx, (*outbox.UNSENT, outbox.ALERT)), inbox.counts(tx)["set_aside"]
        games = log.game_names(tx)
    if replies:
        rows = [["REF", "GAME", "TO", "AGE", "STATE", "CAUSE"], *(_row(each, games, time.time()) for each in replies)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
    else:
        click.echo("No reply is waiting.")
    advice = '. Search the log for "set aside".' if set_aside else ""
    click.echo(f"Posts set aside: {set_aside}{advice}")


def _replies_named(tx: Tx, typed: Sequence[str]) -> list[Reply]:
    """The unsent replies with these references, which may be pasted as "ref k4tqm2x". Raises if any is not found."""
    words = " ".join(typed).lower().replace(",", " ").split()
    refs = list(dict.fromkeys(printable(word.strip(".")) for word in words if word != "ref"))
    if not refs:
        raise click.UsageError("Name a reply by its reference. `forum-bridge outbox` lists them.")
    found = outbox.by_ref(tx, refs)
    unsent = [reply for reply in found if reply.state in outbox.UNSENT]
    states = {reply.ref: reply.state for reply in (*found, *unsent)}
    for ref in refs:
        if ref not in states:
            raise click.ClickException(f"No reply has the reference {ref}. Nothing was changed.")
        if states[ref] not in outbox.UNSENT:
            raise click.ClickException(f"{ref} has been {states[ref]} already. Nothing was changed.")
    return unsent


@click.group("outbox", invoke_without_command=True)
@wiring.config_option
def command(config: Path | None) -> None:
    """List, retry or drop replies that have not gone out. The service may be running."""
    if click.get_current_context().invoked_subcommand is None:
        _show(config)


@command.command("list")
@wiring.config_option
def list_(config: Path | None) -> None:
    """Show what waits or is parked, and why. This is the default."""
    _show(config)


@command.command()
@click.argument("refs", nargs=-1, metavar="REF...")
@click.option("--all", "every", is_flag=True, help="Every reply that has not gone out.")
@wiring.config_option
def retry(refs: tuple[str, ...], every: bool, config: Path | None) -> None:
    """Have the service try these replies again. None is posted twice."""
    if every and refs:
        raise click.UsageError("Give references or --all, not both.")
    with _opened(config, write=True) as tx:
        replies = outbox.listed(tx, outbox.UNSENT) if every else _replies_named(tx, refs)
        said = [_RETRIED[each.state] if outbox.retry(tx, each) else "has just been tried." for each in replies]
    click.echo(
        "\n".join(f"{each.ref} {what}" for each, what in zip(replies, said, strict=True)) or "No reply is waiting."
    )


@command.command()
@click.argument("refs", nargs=-1, metavar="REF...")
@wiring.config_option
def drop(refs: tuple[str, ...], config: Path | None) -> None:
    """Give these replies up for good. The results that they report still count in the game."""
    with _opened(config, write=True) as tx:
        for reply in (replies := _replies_named(tx, refs)):
            if not outbox.drop(tx, reply):
                raise click.ClickException(
                    f"The referee has just tried {reply.ref}. Nothing was changed. List the outbox again."
                )
    for reply in replies:
        doubt = " It may be on the forum already." if reply.state == "unsure" else ""
        click.echo(f"{reply.ref} is dropped.{doubt}")
