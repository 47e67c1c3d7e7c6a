"""Running a web application and the referee's loops together, until told to stop."""

import signal
import socket
from collections.abc import Callable
from types import FrameType
from wsgiref.types import WSGIApplication

import click
from waitress.server import create_server

from forum_bridge.bridge import Service
from webhook import LARGEST_DELIVERY


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0][0] if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        raise click.ClickException(f"Can't listen on {host}:{port}: {error.strerror}. Try another --port.") from None


def _interrupt(number: int, frame: FrameType | None) -> None:
    raise KeyboardInterrupt


def host(app: WSGIApplication, service: Service, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Returns after SIGTERM or Ctrl-C, once the loops have finished what they were doing."""
    # Waitress refuses a body of its limit or more before reading it.
    server = create_server(app, sockets=[listener], threads=8, max_request_body_size=LARGEST_DELIVERY + 1, ident=None)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, _interrupt)
    try:
        service.start()
        ready()
        server.run()
    except KeyboardInterrupt:
        pass
    finally:
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, signal.SIG_IGN)
        server.close()
        service.stop()
        service.desk.store.close()
