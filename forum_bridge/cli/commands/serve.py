"""`forum-bridge serve`: runs the referee and its web server."""

import logging
from collections.abc import Callable
from pathlib import Path

import click

from forum_bridge.bridge import Service
from forum_bridge.cli import webserver, wiring
from forum_bridge.settings import reveal
from webhook import create_app

logger = logging.getLogger("forum_bridge")


def options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that `serve` and `host` share."""
    host = click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
    ports = click.IntRange(0, 65535)
    port = click.option("--port", default=8080, show_default=True, type=ports, help="The port to listen on.")
    verbose = click.option("--verbose", "-v", is_flag=True, help="Also log each reply that is sent.")
    return host(port(verbose(wiring.config_option(function))))


@click.command("serve")
@options
def command(host: str, port: int, verbose: bool, config: Path | None) -> None:
    """Referee the games on a forum, until SIGTERM or Ctrl-C."""
    with webserver.stoppable(logging.DEBUG if verbose else logging.INFO), wiring.explained():
        found = wiring.read_settings(config)
        service = Service(wiring.dependencies(found))
        listener = webserver.listen(host, port)
        address = webserver.address(host, listener.getsockname()[1])
        secret = reveal(found.webhook_secret)

        def ready() -> None:
            webhooks = f"webhooks at {address}/webhook" if secret else "webhooks off (no WEBHOOK_SECRET)"
            forum = found.url or "the hosted games"
            logger.info("Refereeing %s from %s: polling every %g s, %s", forum, address, found.poll_seconds, webhooks)

        webserver.run(create_app(service, secret, reveal(found.metrics_token)), service, listener, ready)
    logger.info("Stopped.")
