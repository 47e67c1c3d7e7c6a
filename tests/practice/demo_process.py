"""`forum-bridge demo` as a process of its own, in an empty folder and with no settings."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Demo:
    process: subprocess.Popen
    url: str
    home: Path  # its working folder
    temporary: Path


@contextmanager
def running_demo(folder, arguments=("--port", "0", "--no-browser"), **environment):
    home, temporary = folder / "home", folder / "temporary"
    home.mkdir(parents=True)
    temporary.mkdir()
    unwanted = ("FORUM_BRIDGE_", "DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    with subprocess.Popen(
        [sys.executable, "-m", "forum_bridge", "demo", *arguments],
        cwd=home,
        env={**inherited, "TMPDIR": str(temporary), **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline())
            assert address, process.stderr.read()
            yield Demo(process, address[0], home, temporary)
        finally:
            process.terminate()
            try:
                process.wait(20)
            finally:
                process.kill()
