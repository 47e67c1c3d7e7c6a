"""`forum-bridge verify`: recheck an archive's dice."""

from pathlib import Path

import click

from forum_bridge.archive import json_file
from forum_bridge.archive.model import Archive
from forum_bridge.archive.verify import Report, verify
from forum_bridge.cli.files import MEGABYTE

MOST_MEGABYTES = 500


def read_archive(path: Path, with_story: bool = True) -> Archive:
    """Loads a JSON archive, from standard input if `path` is `-`. Raises ClickException if it can't."""
    try:
        with click.open_file(path, "rb") as file:
            if path.is_file() and path.stat().st_size > MOST_MEGABYTES * MEGABYTE:
                raise json_file.ArchiveError(f"It is over the limit of {MOST_MEGABYTES} MB.")
            return json_file.load(file, with_story)
    except json_file.ArchiveError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.strerror or error}."
    except MemoryError:
        cause = "It is too large for the memory that is free."
    raise click.ClickException(f"Can't read {click.format_filename(path)} as an archive. {cause}")


@click.command("verify")
@click.argument("archive", type=click.Path(path_type=Path))
def command(archive: Path) -> None:
    """Recheck every die in ARCHIVE, a JSON archive. Exit 1 on a changed, missing or extra roll."""
    report = verify(read_archive(archive, with_story=False))
    for number, check in enumerate(report.seeds, 1):
        seed = check.seed
        _say(f"Seed {number}: {_rolls(len(seed.rolls))}")
        _say(f"  Hash:   {seed.hash}")
        if seed.digest is not None:
            _say(f"  Digest: {seed.digest}")
        for fault in check.faults:
            _say(f"  Mismatch: {fault}")
        if not check.faults and seed.seed is None:
            _say("  This seed is still live, so its rolls can't be verified until the thread is closed.")
        elif not check.faults and not check.posted:
            _say("  The post that revealed this seed is not in the archive.")
    for stray in report.strays:
        _say(f"Mismatch: {stray}")
    _say(_verdict(report))
    if not report.passed:
        raise click.exceptions.Exit(1)


def _verdict(report: Report) -> str:
    if report.faults:
        return "Not verified: the record of the dice does not match."
    if not report.seeds:
        return "This archive has no game's dice, so there is nothing to verify."
    if not report.passed:
        return "Not verified: no roll could be checked."
    if all(check.seed.seed is None for check in report.seeds):
        return "This archive has no rolls, so there is nothing to verify."
    rest = f"; {_rolls(report.unchecked)} could not be checked" if report.unchecked else ""
    return f"Verified {_rolls(report.checked)}{rest}. Compare each hash and digest with the posts on the forum."


def _rolls(count: int) -> str:
    return f"{count} roll{'' if count == 1 else 's'}"


def _say(line: str) -> None:
    """Prints a line without control characters, so that an untrusted archive can't forge or erase output."""
    click.echo("".join(letter if letter.isprintable() else "\ufffd" for letter in line))
