"""Set up .venv beside this file, then run the demo, a game or the tests in it.

python3 run.py demo [--port N]
python3 run.py host "Rust Valley" [--host ADDRESS] [--port N]
python3 run.py test [pytest's arguments]
"""

# Old Pythons must be able to read this file, or they could not say that they are too old.
import hashlib
import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "forum-bridge.installed"
COMMANDS = {
    "demo": ["-m", "forum_bridge", "demo"],
    "host": ["-m", "forum_bridge", "host"],
    # With "worksteal", a file's tests mostly stay on one core, so what they share is set up once.
    "test": ["-m", "pytest", "--numprocesses=auto", "--dist=worksteal"],
}


def say(progress):
    print(progress, file=sys.stderr, flush=True)


def fingerprint():
    """Of all that an install depends on. It points at this folder, so moving the folder counts as a change."""
    parts = [os.fsencode(ROOT), (ROOT / "pyproject.toml").read_bytes(), (ROOT / "constraints.txt").read_bytes()]
    return hashlib.sha256(b"\0".join(parts)).hexdigest().encode()


def venv_works():
    """It may be half made, or made by a Python that has since been removed."""
    check = f"import pip, sys; sys.exit(sys.version_info < {OLDEST} or sys.prefix == sys.base_prefix)"
    try:
        return subprocess.run([PYTHON, "-c", check], capture_output=True).returncode == 0
    except OSError:
        return False


def make_venv():
    if not all(importlib.util.find_spec(module) for module in ("venv", "ensurepip")):
        sys.exit("This Python lacks its venv module. On Debian or Ubuntu: sudo apt install python3-venv")
    if VENV.exists() and not (VENV / "pyvenv.cfg").exists() and (VENV.is_file() or any(VENV.rglob("*.*"))):
        sys.exit(f"{VENV} is not a virtual environment. Move it away, and run this again.")
    say(f"Making {VENV}")
    if subprocess.call([sys.executable, "-m", "venv", "--clear", VENV]):
        sys.exit(f"Could not make {VENV}. The cause is above.")


def install():
    if not venv_works():
        make_venv()
    wanted = fingerprint()
    if STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    STAMP.unlink(missing_ok=True)  # written last, so an install that breaks off is done again
    say("Installing forum-bridge and its libraries. This takes about a minute, once.")
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "-c", "constraints.txt", "-e", ".[test]"], cwd=ROOT):
        sys.exit("The install failed. Mend the cause above, and run this again.")
    STAMP.write_bytes(wanted)


def hand_over(arguments):
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    # Windows has no true exec. Ctrl-C reaches the child too, so wait for it to stop.
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments):
    if sys.version_info < OLDEST:
        found = sys.version.split()[0]
        sys.exit(f"forum-bridge needs Python {OLDEST[0]}.{OLDEST[1]} or later, and this is {found}.")
    if not arguments or arguments[0] not in COMMANDS:
        print(__doc__.strip())
        return 0 if arguments in (["-h"], ["--help"]) else 2
    try:
        install()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to finish the install.")
    except OSError as error:
        sys.exit(f"Could not set up {VENV}: {error}")
    if arguments[0] == "test":
        os.chdir(ROOT)
        # Container images often set this. Each process that a test starts would then compile the source again.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    return hand_over([*COMMANDS[arguments[0]], *arguments[1:]])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
