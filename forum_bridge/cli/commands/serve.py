"""`forum-bridge serve`: the service."""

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


def set_up_logging(verbose: bool) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)


@click.command("serve")
@options
def command(host: str, port: int, verbose: bool, config: Path | None) -> None:
    """Referee the games on a forum, until SIGTERM or Ctrl-C."""
    set_up_logging(verbose)
    with webserver.stoppable():
        _serve(host, port, config)
    logger.info("Stopped.")


def _serve(host: str, port: int, config: Path | None) -> None:
    with wiring.explained():
        found = wiring.read_settings(config)
        service = Service(wiring.dependencies(found))
    for warning in service.deps.rulebooks.warnings:
        logger.warning("%s", warning)
    listener = webserver.listen(host, port)
    secret = reveal(found.webhook_secret)

    def ready() -> None:
        name = f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"
        webhooks = f"webhooks at {address}/webhook" if secret else "webhooks off (no WEBHOOK_SECRET)"
        forum = found.url or "the hosted games"
        logger.info("Refereeing %s from %s: polling every %g s, %s", forum, address, found.poll_seconds, webhooks)

    webserver.run(create_app(service, secret, reveal(found.metrics_token)), service, listener, ready)
