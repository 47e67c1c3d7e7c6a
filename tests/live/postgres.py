"""A throwaway PostgreSQL cluster on a free loopback port: `python -m tests.live.postgres start|stop [--state DIR]`."""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "forum-bridge"
USER = "postgres"


class SetupError(Exception):
    pass


@dataclass(frozen=True)
class Cluster:
    port: int
    folder: Path | None = None

    def url(self, database="postgres"):
        return f"postgresql://{USER}@127.0.0.1:{self.port}/{database}"

    def halt(self, mode):
        """`fast` is an orderly stop, and `immediate` is a crash."""
        as_owner(self.folder, "pg_ctl", "-w", "-m", mode, "stop")

    def resume(self):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        as_owner(self.folder, "pg_ctl", "-w", "-l", self.folder / "log", "-o", options, "start")

    def client(self, program, *arguments):
        """Run psql, createdb or the like against this cluster."""
        return run([programs() / program, "-h", "127.0.0.1", "-p", self.port, "-U", USER, *arguments])


def run(command, **options):
    command = [str(part) for part in command]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    if done.returncode:
        raise SetupError(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[-3000:]}")
    return done.stdout


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def programs():
    """Debian keeps the server's programs off PATH."""
    if initdb := shutil.which("initdb"):
        return Path(initdb).resolve().parent
    if found := list(Path("/usr/lib/postgresql").glob("*/bin/initdb")):
        return max(found, key=lambda path: float(path.parts[-3])).parent
    raise SetupError("PostgreSQL is not installed. On Debian or Ubuntu: apt-get install postgresql")


def as_owner(folder, program, *arguments):
    """The server refuses to run as root."""
    owner = {"user": USER, "group": USER, "extra_groups": []} if os.geteuid() == 0 else {}
    return run([programs() / program, "-D", folder / "data", *arguments], cwd=folder, **owner)


def start(state):
    record = state / "postgres.json"
    if record.exists():
        raise SetupError(f"A cluster was already started from {state}. Stop it first, or give another --state.")
    state.mkdir(parents=True, exist_ok=True)
    # Not inside `state`: the postgres user usually can't enter root's folders.
    folder, port = Path(tempfile.mkdtemp(prefix="forum-bridge-postgres-")), free_port()
    record.write_text(json.dumps({"folder": str(folder), "port": port}))
    try:
        if os.geteuid() == 0:
            shutil.chown(folder, USER, USER)
        as_owner(folder, "initdb", "-A", "trust", "-E", "UTF8", "--locale=C", "-U", USER, "--no-sync")
        Cluster(port, folder).resume()
    except BaseException:
        stop(state)
        raise
    return Cluster(port, folder)


def stop(state):
    """Stop the cluster that was started from `state`, if any, and delete its data."""
    record = state / "postgres.json"
    if not record.exists():
        return
    started = json.loads(record.read_text())
    folder = Path(started["folder"])
    # After a reboot the pid file remains, and its number may belong to something else.
    with socket.socket() as probe:
        listening = probe.connect_ex(("127.0.0.1", started["port"])) == 0
    if listening and (folder / "data" / "postmaster.pid").exists():
        as_owner(folder, "pg_ctl", "-w", "-m", "fast", "stop")
    shutil.rmtree(folder, ignore_errors=True)
    record.unlink()


def publish(state, environment):
    """NAME=value lines, for `set -a; . STATE/env` or a CI's environment file."""
    lines = "".join(f"{name}={value}\n" for name, value in environment.items())
    (state / "env").write_text(lines)
    print(lines, end="")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.live.postgres", description=__doc__)
    parser.add_argument("action", choices=["start", "stop"])
    parser.add_argument("--state", type=Path, default=CACHE / "postgres", help="one folder for each running cluster")
    arguments = parser.parse_args()
    state = arguments.state.resolve()
    try:
        if arguments.action == "start":
            publish(state, {"LIVE_POSTGRES_URL": start(state).url()})
        else:
            stop(state)
            (state / "env").unlink(missing_ok=True)
    except SetupError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
