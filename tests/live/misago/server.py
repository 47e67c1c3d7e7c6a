"""A real Misago for tests, on loopback: `python -m tests.live.misago start|stop [--state DIR]`.

`start` prints the live tests' environment and writes it to STATE/env. With the default state they find it themselves;
otherwise load it with `set -a; . STATE/env; set +a`. Every start is a new, empty forum. Some tests need it quiet,
so give each test run that overlaps another a forum of its own.

Our plugin is installed, and sends its webhooks to LIVE_MISAGO_WEBHOOK_PORT on loopback.
"""

import argparse
import contextlib
import fcntl
import http.client
import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from forum_bridge.admin import plugins
from tests.live import postgres
from tests.live.postgres import CACHE, SetupError, run

VERSION = "0.39.6"
VENV = CACHE / f"misago-{VERSION}"
PYTHON = VENV / "bin" / "python"
SITE = Path(__file__).resolve().parent / "site"
DEFAULT_STATE = CACHE / "misago"
PASSWORD = "rust-and-ruin"  # of every account
START_SECONDS = 180


def say(progress):
    print(progress, file=sys.stderr, flush=True)


@contextlib.contextmanager
def cache_lock():
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "misago.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def install(python):
    complete = VENV / "complete"
    if complete.exists() and PYTHON.exists():
        return
    say(f"Installing Misago {VERSION} in {VENV}. This takes a few minutes, once.")
    run([python, "-m", "venv", "--clear", VENV])
    run([PYTHON, "-m", "pip", "install", f"misago=={VERSION}"])
    complete.touch()


def migrate(cluster, environment):
    """From a dump of the first migration, when there is one. Our plugin has no tables."""
    cluster.client("createdb", "misago")
    major = cluster.client("psql", "-XAtc", "show server_version_num").strip()[:-4]
    dump = VENV / f"migrated-{major}.sql"
    if dump.exists():
        cluster.client("psql", "-Xq1", "-v", "ON_ERROR_STOP=1", "-f", dump, "misago")
    else:
        say("Migrating.")
        run([PYTHON, "-m", "django", "migrate"], env=environment | {"MISAGO_PLUGINS": ""})
        cluster.client("pg_dump", "-f", dump.with_suffix(".part"), "misago")
        dump.with_suffix(".part").replace(dump)


def serve(state, port, environment):
    log = state / "misago.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [PYTHON, "-m", "django", "runserver", f"127.0.0.1:{port}", "--noreload"],
            env=environment,
            cwd=state,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    (state / "misago.json").write_text(json.dumps({"pid": server.pid, "port": port}))
    deadline = time.monotonic() + START_SECONDS
    while not healthy(port):
        if server.poll() is not None or time.monotonic() > deadline:
            raise SetupError(f"Misago did not start:\n{log.read_text()[-3000:]}")
        time.sleep(0.2)


def healthy(port):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        try:
            connection.request("GET", "/healthcheck/")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False


def start(state, python=sys.executable):
    """The environment for live tests."""
    cluster = postgres.start(state)
    try:
        port = postgres.free_port()
        found = {"LIVE_MISAGO_URL": f"http://127.0.0.1:{port}", "LIVE_MISAGO_PASSWORD": PASSWORD}
        while (webhook_port := postgres.free_port()) == port:
            pass
        secret = secrets.token_hex(16)
        found |= {"LIVE_MISAGO_WEBHOOK_PORT": str(webhook_port), "LIVE_MISAGO_WEBHOOK_SECRET": secret}
        plugins.write("misago", state / "misago-plugins")
        environment = {
            **os.environ,
            **found,
            "DJANGO_SETTINGS_MODULE": "live_settings",
            "PYTHONPATH": str(SITE),
            "PYTHONUNBUFFERED": "1",
            "MISAGO_PLUGINS": str(state / "misago-plugins"),
            "REFEREE_WEBHOOK_URL": f"http://127.0.0.1:{webhook_port}/webhook",
            "REFEREE_WEBHOOK_SECRET": secret,
            "LIVE_DATABASE_PORT": str(cluster.port),
            "LIVE_MEDIA": str(state / "misago-media"),
        }
        with cache_lock():
            install(python)
            migrate(cluster, environment)
        categories = json.loads(run([PYTHON, SITE / "seed.py"], env=environment).splitlines()[-1])
        serve(state, port, environment)
    except BaseException:
        stop(state)
        raise
    return found | {f"LIVE_MISAGO_{name.upper()}": str(number) for name, number in categories.items()}


def is_our_server(pid, port):
    """A recorded pid may since have gone to another process."""
    if Path("/proc/self").exists():
        try:
            command = Path(f"/proc/{pid}/cmdline").read_bytes().replace(b"\0", b" ")
        except OSError:
            return False
    else:
        command = subprocess.run(["ps", "-ww", "-o", "command=", "-p", str(pid)], capture_output=True).stdout
    return f"django runserver 127.0.0.1:{port} ".encode() in command


def stop(state):
    record = state / "misago.json"
    if record.exists():
        server = json.loads(record.read_text())
        if is_our_server(**server):
            with contextlib.suppress(ProcessLookupError):
                os.kill(server["pid"], signal.SIGKILL)  # its data is about to be deleted
        record.unlink()
    postgres.stop(state)
    for folder in ("misago-media", "misago-plugins"):
        shutil.rmtree(state / folder, ignore_errors=True)
    (state / "env").unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.live.misago", description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--state", type=Path, default=DEFAULT_STATE, help="one folder for each running forum")
    parser.add_argument("--python", default=sys.executable, help="for Misago's own environment; 3.11 is known to work")
    arguments = parser.parse_args()
    state = arguments.state.resolve()
    try:
        if arguments.action == "start":
            postgres.publish(state, start(state, arguments.python))
        else:
            stop(state)
    except SetupError as error:
        sys.exit(str(error))
