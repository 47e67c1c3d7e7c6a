"""`forum-bridge demo`: serves the practice forum."""

import logging
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from forum_bridge import practice
from forum_bridge.cli import webserver
from forum_bridge.practice.opening import open_board

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8000


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(click.ClickException):
            return webserver.listen(LOOPBACK, USUAL_PORT)
    return webserver.listen(LOOPBACK, port or 0)


def _open_browser(address: str) -> None:
    # With no desktop, Python would fall back on a text browser, which takes over the terminal.
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        with suppress(webbrowser.Error, OSError, ValueError):
            webbrowser.open(address)


@click.command("demo")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"The port to listen on.  [default: {USUAL_PORT}, or any free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(port: int | None, no_browser: bool) -> None:
    """Open a practice forum with a fight under way. It needs no settings, and keeps nothing."""
    with (
        webserver.stoppable(logging.WARNING),
        _listen(port) as listener,
        TemporaryDirectory(prefix="forum-bridge-", ignore_cleanup_errors=True) as folder,
    ):
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"

        def ready() -> None:
            click.echo(f"The practice forum is at {address}\nCtrl-C stops it. Nothing is kept.")
            if not no_browser:  # on its own thread, because with some browsers the call never returns
                threading.Thread(target=_open_browser, args=(address,), daemon=True).start()

        board = open_board(address, Path(folder))
        webserver.run(practice.create_app(board), board.service, listener, ready)
