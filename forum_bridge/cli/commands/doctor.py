"""`forum-bridge doctor`: say what is wrong with the set-up, and how to mend it."""

import time
from collections import Counter
from pathlib import Path

import click

from forum_bridge.admin.doctor import examine
from forum_bridge.cli import wiring
from forum_bridge.forums.diagnosis import Finding, failed, ok, unchecked, warning
from forum_bridge.invisible import printable
from forum_bridge.rules.rulebook import RulebookError
from forum_bridge.settings import Settings, SettingsError, reveal
from forum_bridge.store import StoreError

_LABELS = {
    "ok": ("ok", "green"),
    "failed": ("FAILED", "red"),
    "warning": ("WARNING", "yellow"),
    "unknown": ("unknown", "yellow"),
}
_FIX_LABELS = {"failed": "Fix", "warning": "Better", "unknown": "To be sure"}
_SETTINGS_FIX = "Correct the settings, or write them anew with `forum-bridge init`."
_SHORTEST_MASKED = 8  # a short secret may be a common word, like "forum", and masking that would reveal it


@click.command()
@wiring.config_option
def command(config: Path | None) -> None:
    """Check the settings, the forum and the database. Nothing is posted. Exits with 1 if a check fails."""
    secrets: list[str | None] = []
    try:
        settings = wiring.read_settings(config)
    except (SettingsError, click.ClickException) as error:
        findings = [failed("Settings", error, _SETTINGS_FIX), *unchecked(["Forum", "Database"], "the settings")]
    else:
        findings = _findings(settings)
        secrets = [reveal(each) for each in (settings.api_key, settings.password, settings.webhook_secret)]
    for finding in findings:
        label, colour = _LABELS[finding.state]
        click.echo(click.style(f"{label:8}", fg=colour) + _safe(f"{finding.subject}: {finding.seen}", secrets))
        if finding.fix:
            click.echo(f"{'':8}{_FIX_LABELS[finding.state]}: {finding.fix}")
    counts = Counter(finding.state for finding in findings)
    click.echo(f"\n{counts['ok']} ok, {counts['failed']} failed, {counts['unknown']} unknown.")
    if counts["warning"]:
        click.echo(f"Warnings: {counts['warning']}.")
    if counts["failed"]:
        raise SystemExit(1)


def _findings(settings: Settings) -> list[Finding]:
    try:
        forum, found = wiring.connect(settings), [ok("Settings", "complete")]
    except SettingsError as error:
        forum, found = None, [failed("Settings", error, _SETTINGS_FIX)]
    except StoreError:  # only hosted games open the database here. Its own check will report the fault
        forum, found = None, [ok("Settings", "complete")]
    if settings.moves or settings.game_moves:
        try:
            warnings = wiring.rulebooks(settings).warnings
            found.append(ok("Custom moves", "every file loads"))
            found += [warning("Custom moves", each, "Correct the file, and restart.") for each in warnings]
        except (RulebookError, click.ClickException) as error:
            found.append(failed("Custom moves", error, "Correct the file, or take it out of MOVES or GAME_MOVES."))
    if settings.alerts:
        try:
            found.append(ok("Alerts", f"Apprise knows every address, {len(wiring.alert_addresses(settings))} in all"))
        except SettingsError as error:
            found.append(failed("Alerts", error, _SETTINGS_FIX))
    return found + examine(settings, forum, time.time())


def _safe(text: str, secrets: list[str | None]) -> str:
    """Masks secrets and drops control codes, since part of the text comes from the forum."""
    for secret in secrets:
        if secret and len(secret) >= _SHORTEST_MASKED:
            text = text.replace(secret, "***")
    return f"\n{'':8}".join(map(printable, text.split("\n")))
