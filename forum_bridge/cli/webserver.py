"""Running a web application and the referee's loops together, until told to stop."""

import errno
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from wsgiref.types import WSGIApplication

import click
from waitress.server import create_server

from forum_bridge.bridge import Service
from webhook import LARGEST_DELIVERY

MOST_CONNECTIONS = 4000  # a tab keeps one open, and up to six while it loads
IDLE_SECONDS = 30  # a connection is closed after it has been idle this long
_OTHER_FILES = 200  # file descriptors kept for the database, archives, and calls to the forum
# Closing the terminal sends SIGHUP. Windows has no such signal.
_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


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


def address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _without_path(record: logging.LogRecord) -> bool:
    """A log filter that removes the request's path from waitress's errors, since a path can hold a secret key."""
    message, serving, _ = str(record.msg).partition("while serving")
    if serving:
        record.msg, record.args = f"{message}while serving a request", ()
    return True


def _room_for_connections() -> int:
    """Raises the limit on open files, which can be as low as 256, and returns how many connections fit in it."""
    if sys.platform == "win32":
        return 510  # Windows has no poll(), and its select() takes at most 512 sockets
    import resource

    allowed, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = MOST_CONNECTIONS + _OTHER_FILES
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return max(wanted - _OTHER_FILES, wanted // 2)


def _interrupt(number: int, frame: FrameType | None) -> None:
    for stop in _STOP_SIGNALS:
        signal.signal(stop, signal.SIG_IGN)  # a second Ctrl-C must not interrupt the shutdown
    raise KeyboardInterrupt


@contextmanager
def stoppable(log_level: int) -> Iterator[None]:
    """Sets up the log and the signals. SIGTERM, Ctrl-C or closing the terminal leaves the block without an error."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("forum_bridge").setLevel(log_level)
    logging.getLogger("waitress").addFilter(_without_path)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    with suppress(KeyboardInterrupt):
        for stop in _STOP_SIGNALS:
            under_nohup = stop.name == "SIGHUP" and signal.getsignal(stop) == signal.SIG_IGN
            if not under_nohup:
                signal.signal(stop, _interrupt)
        yield


def run(app: WSGIApplication, service: Service, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Serves until a signal comes, and then lets the loops finish their step. Call it within `stoppable`."""
    server = create_server(
        app,
        sockets=[listener],
        threads=8,
        max_request_body_size=LARGEST_DELIVERY + 1,  # a body of this size or more is refused unread
        ident=None,
        connection_limit=_room_for_connections(),
        asyncore_use_poll=True,  # select() takes no more than 1,024 sockets
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=5,
        clear_untrusted_proxy_headers=False,  # webhook/hosted/guard.py reads two of them, to build links
    )
    for warning in service.deps.rulebooks.warnings:
        logging.getLogger(__name__).warning("%s", warning)
    try:
        service.start()
        ready()
        server.run()
    finally:
        server.close()
        service.stop()
        service.deps.store.close()
