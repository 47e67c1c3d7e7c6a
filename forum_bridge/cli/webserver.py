"""Running a web application and the referee's loops together, until told to stop."""

import errno
import ipaddress
import logging
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from wsgiref.types import WSGIApplication

import click
from waitress.server import create_server

from forum_bridge.bridge import Service
from webhook import LARGEST_DELIVERY

_STOPS = (signal.SIGINT, signal.SIGTERM)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0] if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (socket.gaierror, UnicodeError, TypeError):
        raise click.ClickException(f"Can't listen on {host!r}: it is not an address. Check --host.") from None
    except OSError as error:
        option = "--host" if error.errno == errno.EADDRNOTAVAIL else "--port"
        cause = os.strerror(error.errno) if error.errno else error
        raise click.ClickException(f"Can't listen on {host}:{port}: {cause}. Try another {option}.") from None


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def _without_path(record: logging.LogRecord) -> bool:
    """Waitress names the path of a request that goes wrong, and a path can be a key."""
    message, serving, _ = str(record.msg).partition("while serving")
    if serving:
        record.msg, record.args = f"{message}while serving a request", ()
    return True


def _ignore_signals() -> None:
    for stop in _STOPS:
        signal.signal(stop, signal.SIG_IGN)


def _interrupt(number: int, frame: FrameType | None) -> None:
    _ignore_signals()  # a second Ctrl-C must not break off the stopping
    raise KeyboardInterrupt


@contextmanager
def stoppable() -> Iterator[None]:
    """SIGTERM or Ctrl-C ends the block, as a success."""
    with suppress(KeyboardInterrupt):
        for stop in _STOPS:
            signal.signal(stop, _interrupt)
        yield


def run(app: WSGIApplication, service: Service, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Returns after SIGTERM or Ctrl-C, once the loops have finished what they were doing."""
    logging.getLogger("waitress").addFilter(_without_path)
    # Waitress refuses a body of its limit or more before reading it.
    server = create_server(app, sockets=[listener], threads=8, max_request_body_size=LARGEST_DELIVERY + 1, ident=None)
    try:
        with stoppable():
            service.start()
            ready()
            server.run()
    finally:
        _ignore_signals()
        server.close()
        service.stop()
        service.deps.store.close()
