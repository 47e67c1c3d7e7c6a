"""Reads saved pages in a process of its own, which is stopped if one page takes too much time or memory.

A page's size does not bound its cost. For example, HTML's rules copy every unclosed `<b>` into each later paragraph,
so a small file can parse into millions of elements. The parser is C code, and only ending its process can stop it.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from forum_bridge.archive.model import Archive
from forum_bridge.archive.saved import thread
from forum_bridge.archive.saved.dates import Order
from forum_bridge.archive.saved.files import MB, PageError, find

MAX_SECONDS = 10  # for one page. It counts processor time, so a busy machine refuses the same pages as an idle one
MAX_MEGABYTES = 600  # how much the process's memory may grow while it reads one page
_CHECK_SECONDS = 0.02


def read(
    paths: Sequence[Path], made_at: datetime, progress: Callable[[int, int], None], date_order: Order | None, tag: str
) -> Archive:
    """Runs `thread.read` in a child process. Raises PageError if a page is unreadable, or is over a limit."""
    files = find(paths)
    receiver, sender = multiprocessing.Pipe(duplex=False)
    reader = multiprocessing.Process(target=_read, args=(sender, files, made_at, date_order, tag))
    reader.start()
    sender.close()  # so that `recv` raises EOFError if the reader dies
    try:
        for done, file in enumerate(files, 1):
            _wait_for_page(receiver, reader.pid, file)
            _receive(receiver, file)
            progress(done, len(files))
        archive = _receive(receiver, files[-1])
        assert archive is not None
        return archive
    finally:
        reader.kill()
        reader.join()
        receiver.close()


def _read(sender: Connection, files: list[Path], made_at: datetime, date_order: Order | None, tag: str) -> None:
    """Runs in the reader's process. It sends None after each page, and then the archive or an error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        sender.send(thread.read(files, made_at, lambda done, total: sender.send(None), date_order, tag))
    except PageError as error:
        sender.send(error)


def _exit_with_parent() -> None:
    """If the parent is killed, nothing would enforce the limits, so the child must not go on."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _wait_for_page(receiver: Connection, pid: int | None, file: Path) -> None:
    with suppress(psutil.NoSuchProcess):  # if the child has died, `_receive` reports it
        reader = psutil.Process(pid)
        seconds, size = _usage(reader)
        while not receiver.poll(_CHECK_SECONDS):
            seconds_now, size_now = _usage(reader)
            if seconds_now - seconds > MAX_SECONDS:
                raise _over_the_limit(file, f"{MAX_SECONDS} seconds")
            if size_now - size > MAX_MEGABYTES * MB:
                raise _over_the_limit(file, f"{MAX_MEGABYTES} MB of memory")


def _usage(reader: psutil.Process) -> tuple[float, int]:
    """Seconds of processor time, and bytes of memory."""
    times = reader.cpu_times()
    return times.user + times.system, reader.memory_info().rss


def _over_the_limit(file: Path, limit: str) -> PageError:
    return PageError(f"{file}: reading it takes over the limit of {limit}. Save fewer posts to a page.")


def _receive(receiver: Connection, file: Path) -> Archive | None:
    try:
        message: Archive | PageError | None = receiver.recv()
    except (EOFError, OSError):
        raise PageError(f"{file}: the process that was reading it crashed, or ran out of memory.") from None
    if isinstance(message, PageError):
        raise message
    return message
