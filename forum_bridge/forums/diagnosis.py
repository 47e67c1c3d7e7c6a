"""What a check of the set-up found, and the subjects that every forum is checked on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

ADDRESS = "Address"
POSTING = "Posting"
LOCKING = "Locking"
MESSAGES = "Private messages"
FLOOD = "Flood control"
FORUMS = "FORUMS"


@dataclass(frozen=True, slots=True)
class Finding:
    """Safe to print: it holds no credential and nothing that anyone posted."""

    subject: str
    state: Literal["ok", "failed", "unknown"]
    seen: str
    fix: str = ""  # for an unknown, how to check by hand


def ok(subject: str, seen: str) -> Finding:
    return Finding(subject, "ok", seen)


def failed(subject: str, seen: object, fix: str) -> Finding:
    return Finding(subject, "failed", str(seen), fix)


def unknown(subject: str, seen: object, fix: str = "") -> Finding:
    return Finding(subject, "unknown", str(seen), fix)


def judged(subject: str, allowed: bool | None, deed: str, fix: str) -> Finding:
    """A right of the referee's account. None is a forum that does not say."""
    if allowed is None:
        return unknown(subject, f"the forum does not say whether the account may {deed}", fix)
    return ok(subject, f"the account may {deed}") if allowed else failed(subject, f"the account may not {deed}", fix)


def unchecked(subjects: Iterable[str], needed: str) -> list[Finding]:
    return [unknown(subject, f"not checked, for want of {needed}") for subject in subjects]


def rights(forums: Iterable[str]) -> list[str]:
    """The subjects that depend on being let in."""
    return [*([FORUMS] if list(forums) else []), POSTING, LOCKING, MESSAGES, FLOOD]


def bad_address(error: Exception, kind: str) -> Finding:
    fix = f"Set URL to the address that a browser ends on at the forum's front page. Check that it is up and is {kind}."
    return failed(ADDRESS, error, fix)
