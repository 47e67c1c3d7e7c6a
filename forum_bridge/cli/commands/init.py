"""`forum-bridge init`: works out the kind of forum from its address, and writes a settings file for it."""

import os
import secrets
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from forum_bridge import forums, settings
from forum_bridge.admin import doctor, moderators, setup
from forum_bridge.cli.files import read_text
from forum_bridge.cli.wiring import config_option, explained
from forum_bridge.forums import registry
from forum_bridge.forums.addresses import forum_home
from forum_bridge.forums.detect import Found, NotDetected, detect, is_loopback
from forum_bridge.forums.diagnosis import VERSION, Finding
from forum_bridge.forums.kind import Access
from forum_bridge.invisible import printable
from forum_bridge.settings import SettingsError

QUESTIONS = {
    "url": "The forum's address (any of its pages will do)",
    "forum": f"Which kind of forum is it ({', '.join(registry.NAMES)})",
    "api_key": "The referee's API key (not shown)",
    "username": "The referee's user name",
    "password": "The referee's password (not shown)",
    "public_url": "The address at which the forum can reach this service (Enter for none)",
    "forums": "In which sub-forums may games start (ids, like the 12 of forums/games.12/, with commas; Enter for all)",
    "moderators": "Who may archive any game and reveal its dice (names or ids, with commas; Enter to skip)",
}
HIDDEN = ("api_key", "password")
CREDENTIALS = {name for kind in registry.kinds().values() for name in kind.credentials}


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def _warn(text: str) -> None:
    click.echo(f"Warning: {text}", err=True)


def _report(findings: list[Finding]) -> None:
    for finding in findings:
        say = _warn if finding.state == "failed" else click.echo
        say(printable(f"{finding.subject}: {finding.seen}. {finding.fix}").rstrip())


class _Answers:
    """Gets each setting from a flag or the environment, or else by asking the admin."""

    def __init__(self, given: dict[str, str]) -> None:
        self.given = given
        self.asked = False  # if flags gave every required setting, the optional ones are not asked for

    def get(self, name: str, old: Any = None, *, optional: bool = False) -> str:
        """`old` is the value in the file that is being replaced, and is the default if it is valid."""
        if name in self.given:
            return self.given[name]
        default = "" if optional else None
        if old:
            with suppress(SettingsError):
                default = settings.checked(name, str(old))
        question = QUESTIONS[name] + (" (Enter keeps the old one)" if default and name in HIDDEN else "")
        while at_terminal():
            self.asked = True
            try:
                shown = bool(default) and name not in HIDDEN
                typed: str = click.prompt(question, default, hide_input=name in HIDDEN, show_default=shown)
            except click.Abort:
                if default is not None:
                    raise
                break
            try:
                return typed and _checked(name, typed)
            except SettingsError as error:
                click.echo(error, err=True)
        if default is None:
            flag = name.replace("_", "-")
            raise click.ClickException(f"Give --{flag}, or set {settings.PREFIX}{name.upper()}. Nothing was written.")
        return default


def _checked(name: str, typed: str) -> str:
    value = settings.checked(name, typed)
    # Kept as typed: detection needs to know if the URL had a scheme, and lists are parsed when the file is loaded.
    return typed if name in ("url", "forums", "moderators") else value


@click.command("init")
@click.option("--url", help="The address of the forum, or of any of its pages.")
@click.option("--forum", metavar="KIND", help=f"{' or '.join(registry.NAMES)}.  [default: detected]")
@click.option("--api-key", help=registry.credential_help("api_key"))
@click.option("--username", help=registry.credential_help("username"))
@click.option("--password", help=registry.credential_help("password"))
@click.option("--public-url", help="Where the forum and the players reach this service.")
@click.option("--forums", metavar="IDS", help="The sub-forums where games may start, with commas.  [default: all]")
@click.option("--moderators", help="Who may archive any game and reveal its dice: names or ids, with commas.")
@config_option
@click.option("--force", is_flag=True, help="Overwrite the file, keeping its other settings.")
def command(config: Path | None, force: bool, **flags: str | None) -> None:
    """Write the settings file for a forum.

    Asks for what neither a flag nor a FORUM_BRIDGE_ variable gives. Other users of a machine can see flags, so
    type secrets when asked, or put them in the environment.
    """
    file = config or Path(settings.FILE)
    try:
        with explained():
            kind = _set_up(file, force, {name: value for name, value in flags.items() if value})
    except OSError as error:
        raise click.ClickException(f"Can't write {file}: {error.strerror or error}.") from None
    where = f" --config {shlex.quote(str(file))}" if config else ""
    steps = [f"doctor{where}  # check everything", f"serve{where}  # start refereeing"]
    if registry.kind(kind).plugin:
        steps.insert(0, f"plugin {kind}{where}  # what to install on the forum")
    click.echo("\nNext:")
    for number, step in enumerate(steps, 1):
        click.echo(f"  {number}. forum-bridge {step}")


def _set_up(file: Path, force: bool, flags: dict[str, str]) -> str:
    """Writes the settings file, and returns the kind of forum."""
    replacing = file.exists()
    old, faults = _old_settings(file, force) if replacing else ({}, [])
    environment = settings.from_environment(os.environ)
    answers = _Answers(
        {name: _checked(name, text) for name, text in (environment | flags).items() if name in QUESTIONS}
    )

    found = _find_forum(answers, old)
    # Credentials for one forum are never sent to another.
    usable = old if _is_same_forum(old, found) else {}
    credentials = {name: answers.get(name, usable.get(name)) for name in registry.kind(found.kind).credentials}
    values = {name: value for name, value in old.items() if name not in CREDENTIALS}
    values |= {"forum": found.kind, "url": found.home, **credentials}
    for name in ("public_url", "forums", "moderators"):
        is_useful = name != "forums" or registry.kind(found.kind).unlisted_forums
        should_ask = answers.asked and is_useful and (name == "public_url" or not old.get(name))
        if (should_ask or name in answers.given) and (value := answers.get(name, old.get(name), optional=True)):
            values[name] = value
    if not str(old.get("webhook_secret", "")).strip():
        values["webhook_secret"] = environment.get("webhook_secret") or secrets.token_hex(32)
    values.setdefault("database", settings.Settings.model_fields["database"].default)
    forum = _try_logging_in(found, credentials) if credentials else None

    if faults:
        _warn("\n".join([*faults[:10], f"That is left out. The old file is kept as {setup.keep_copy(file)}."]))
    text = setup.render(values)
    setup.write_private(file, text.encode(), replace=replacing)
    click.echo(f"Wrote {file}, readable only by its owner." + (" Its other settings are kept." if old else ""))
    if old.get("url") and not usable:
        _warn("The address has changed. If this is another forum, set DATABASE to a new file: games belong to one.")
    for name in sorted(flags.keys() & environment.keys()):
        if flags[name] != environment[name]:
            _warn(f"{settings.PREFIX}{name.upper()} is set, and overrides the file. Unset it.")
    try:
        written = settings.load(text, file, {})
    except SettingsError as error:
        _warn(f"{error} Mend it in {file}.")
    else:
        _report([*doctor.where_games_start(written), *moderators.examine(written, forum, {})])
    return found.kind


def _old_settings(file: Path, force: bool) -> tuple[dict[str, Any], list[str]]:
    if not file.is_file():
        raise click.ClickException(f"{file} is not a file. Give --config a file's name.")
    if not force:
        with suppress(click.Abort):
            force = at_terminal() and click.confirm(f"{file} exists. Overwrite it, keeping its other settings?")
    if not force:
        raise click.ClickException(f"{file} exists, and is unchanged. --force overwrites it, keeping other settings.")
    return settings.as_typed(read_text(file), file)


def _find_forum(answers: _Answers, old: dict[str, Any]) -> Found:
    named = answers.given.get("forum")
    if named and registry.kind(named).website is None:
        return Found(named, "")
    try:
        found = detect(answers.get("url", old.get("url")))
    except NotDetected as failure:
        _warn(f"Can't tell the kind of forum. {failure}")
        return Found(answers.get("forum"), failure.home)
    click.echo(f"Found {registry.kind(found.kind).title} at {found.home}.")
    if named and named != found.kind:
        _warn(f"Writing {named}, as you asked. If that is a slip, run init again with --forum {found.kind} --force.")
    return Found(named or found.kind, found.home)


def _is_same_forum(old: dict[str, Any], found: Found) -> bool:
    try:
        return forum_home(str(old.get("url", ""))) == found.home
    except ValueError:
        return False


def _try_logging_in(found: Found, credentials: dict[str, Any]) -> forums.Forum:
    if found.home.startswith("http:") and not is_loopback(found.home):
        _warn("This address is not https, so the credentials travel unencrypted.")
    forum = registry.connect(found.kind, Access(found.home, **credentials))
    try:
        name = forum.me().name
    except forums.ForumError as error:
        cause = str(error).rstrip(".")
        stop = "" if cause.endswith("?") else "."
        _warn(f"Could not log in: {cause}{stop} Mend that on the forum or in the file, then run `forum-bridge doctor`.")
    else:
        click.echo(f"Logged in as {printable(name)}.")
        _report([finding for finding in forum.diagnose() if finding.subject == VERSION])
    return forum
