"""`forum-bridge serve`: the service."""

import logging
from pathlib import Path

import click

from forum_bridge.bridge import Service
from forum_bridge.cli import hosting, wiring
from forum_bridge.settings import reveal
from webhook import create_app

logger = logging.getLogger("forum_bridge")


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8080, show_default=True, type=click.IntRange(0, 65535), help="The port to listen on.")
@click.option("--verbose", "-v", is_flag=True, help="Also log each reply that is sent.")
@wiring.config_option
def command(host: str, port: int, verbose: bool, config: Path | None) -> None:
    """Referee the games on a forum, until SIGTERM or Ctrl-C."""
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with hosting.stoppable():
        _serve(host, port, config)
    logger.info("Stopped.")


def _serve(host: str, port: int, config: Path | None) -> None:
    with wiring.explained():
        found = wiring.read_settings(config)
        service = Service(wiring.dependencies(found))
    for warning in service.deps.rulebooks.warnings:
        logger.warning("%s", warning)
    listener = hosting.listen(host, port)
    secret = reveal(found.webhook_secret)

    def ready() -> None:
        name = f"[{host}]" if ":" in host else host
        address = f"http://{name}:{listener.getsockname()[1]}"
        webhooks = f"webhooks at {address}/webhook" if secret else "webhooks off (no WEBHOOK_SECRET)"
        logger.info("Refereeing %s from %s: polling every %g s, %s", found.url, address, found.poll_seconds, webhooks)

    hosting.host(create_app(service, secret, reveal(found.metrics_token)), service, listener, ready)
