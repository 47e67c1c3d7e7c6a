"""The command line. A command's module is imported only when it runs, so that `--help` and `parse` start quickly."""

import gc
import io
import sys
from importlib import import_module

import click

# Each command is the function `command` in commands/NAME.py.
COMMANDS = {
    "archive": "Keep a thread as HTML, EPUB, Markdown or JSON.",
    "backup": "Copy the database, safely while the service runs.",
    "demo": "Open a practice forum with a fight under way.",
    "doctor": "Check the settings, the forum and the database.",
    "host": "Referee a game with no forum's help, by private links.",
    "init": "Write the settings file for a forum.",
    "outbox": "List, retry or drop replies that have not gone out.",
    "parse": "Show the live move tags in a post.",
    "play": "Play a scripted scene, with no forum.",
    "plugin": "Write the plugin to install on the forum.",
    "serve": "Referee the games on a forum.",
    "verify": "Recheck the dice in a JSON archive.",
}
# How many new objects trigger a garbage collection. With Python's default of 700, a long post or archive is slow.
GC_THRESHOLD = 50_000


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        gc.set_threshold(GC_THRESHOLD)
        command: click.Command = import_module(f"{__name__}.commands.{cmd_name}").command
        gc.freeze()  # what was imported never becomes garbage, so later collections need not scan it
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="forum-bridge", prog_name="forum-bridge")
def main() -> None:
    """A referee for Apocalypse World battles played by post."""
    # Replies hold "−" and "·", which some consoles can't show.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
