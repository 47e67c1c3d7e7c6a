"""`forum-bridge` in a process forked from one that has already imported it, which saves a second at each start.

A forked process skips Python's own start and exit. A test of those must run the program itself.
"""

import multiprocessing
import os
import subprocess

from forum_bridge.cli import main

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()
_PRELOADED = [
    "forum_bridge.cli.commands.host",
    "forum_bridge.cli.commands.serve",
    "forum_bridge.forums.xenforo.adapter",
    "sqlalchemy.dialects.sqlite",
    "tests.live.warmed",
]
if CAN_FORK:  # set while the tests are collected, since any test may be the one that starts the fork server
    multiprocessing.set_forkserver_preload(_PRELOADED)


def _run(arguments, folder, environment, log):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    main(arguments, prog_name="forum-bridge")


class Forked:
    """Has the parts of `subprocess.Popen` that the tests use. Output and errors are added to the file `log`."""

    def __init__(self, arguments, folder, environment, log):
        context = multiprocessing.get_context("forkserver")
        self._child = context.Process(target=_run, args=(arguments, folder, environment, log))
        self._child.start()
        self.args, self.pid = arguments, self._child.pid

    def poll(self):
        return self._child.exitcode

    def wait(self, timeout):
        self._child.join(timeout)
        if (status := self.poll()) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return status

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self._child.kill()
