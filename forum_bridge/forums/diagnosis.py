"""What the forums' checks for `doctor` share: the findings' subjects and wording, and a way to stop at a fault."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from forum_bridge.forums.protocol import Finding as Finding
from forum_bridge.forums.protocol import ForumError, State

ADDRESS = "Address"
VERSION = "Version"
POSTING = "Posting"
LOCKING = "Locking"
MESSAGES = "Private messages"
FLOOD = "Flood control"
APPROVAL = "Approval of replies"
FORUMS = "FORUMS"


def ok(subject: str, seen: str) -> Finding:
    return Finding(subject, "ok", seen)


def failed(subject: str, seen: object, fix: str) -> Finding:
    return Finding(subject, "failed", str(seen), fix)


def warning(subject: str, seen: str, fix: str) -> Finding:
    """A finding for something that works, but probably not as the admin wants."""
    return Finding(subject, "warning", seen, fix)


def unknown(subject: str, seen: object, fix: str = "") -> Finding:
    return Finding(subject, "unknown", str(seen), fix)


def permitted(subject: str, allowed: bool | None, action: str, fix: str) -> Finding:
    """The finding for one permission of the referee's account. `allowed` is None if the forum does not say."""
    if allowed is None:
        return unknown(subject, f"the forum does not say whether the account may {action}", fix)
    if allowed:
        return ok(subject, f"the account may {action}")
    return failed(subject, f"the account may not {action}", fix)


def unchecked(subjects: Iterable[str], needed: str) -> list[Finding]:
    return [unknown(subject, f"can't be checked without {needed}") for subject in subjects]


class Stop(Exception):
    """Raised with a finding after which the remaining checks can't be made."""

    def __init__(self, subject: str, seen: object, fix: str = "", state: State = "failed") -> None:
        self.finding = Finding(subject, state, str(seen), fix)


@contextmanager
def stop_on_error(subject: str, fix: str) -> Iterator[None]:
    """Turns a forum error in the block into a Stop: the check of `subject` fails, and the rest are skipped."""
    try:
        yield
    except ForumError as error:
        raise Stop(subject, error, getattr(error, "fix", fix)) from None


def address_fix(kind: str) -> str:
    return f"Set URL to the address that a browser shows for the forum's front page. Check that it is up and is {kind}."


def run(checks: Iterable[Finding], forums: Sequence[str]) -> list[Finding]:
    """Collects the findings up to any Stop, and adds an "unknown" for each usual subject that was not reached."""
    found = []
    try:
        for finding in checks:
            found.append(finding)
    except Stop as stop:
        found.append(stop.finding)
    usual = [*([FORUMS] if forums else []), POSTING, LOCKING, MESSAGES, FLOOD]
    missed = [subject for subject in usual if not any(each.subject.startswith(subject) for each in found)]
    return found + unchecked(missed, "the fixes above")


@dataclass(frozen=True, slots=True)
class SubForumCheck:
    """Checks the referee's permissions in each sub-forum. Its fields give the wording for one kind of forum."""

    one: str  # that forum's word for a sub-forum, like "category"
    many: str
    to_see: str  # these three are the fixes to show when a permission is missing
    to_reply: str
    to_lock: str

    def findings(
        self, wanted: Sequence[str], may_reply: Mapping[str, bool | None], may_lock: Mapping[str, bool | None]
    ) -> Iterator[Finding]:
        """`wanted` is the FORUMS setting. `may_reply` and `may_lock` have a key for each visible sub-forum."""
        for key in wanted:
            if key in may_reply:
                yield ok(FORUMS, f"{self.one} {key} exists")
            else:
                yield failed(FORUMS, f"{self.one} {key} is missing or hidden", self.to_see)
        yield from self.permission(POSTING, wanted, may_reply, "reply", self.to_reply)
        yield from self.permission(LOCKING, wanted, may_lock, "close threads", self.to_lock)

    def permission(
        self, subject: str, wanted: Sequence[str], rights: Mapping[str, bool | None], action: str, fix: str
    ) -> list[Finding]:
        """Checks one permission in each sub-forum of FORUMS.

        If FORUMS is not set, it fails only if no sub-forum grants it: some, like Announcements, are rightly closed.
        """
        if wanted:
            visible = [key for key in wanted if key in rights]
            return [permitted(f"{subject} in {self.one} {key}", rights[key], action, fix) for key in visible]
        lacking = [key for key, allowed in rights.items() if not allowed]
        if len(lacking) == len(rights):
            return [failed(subject, f"the account may {action} in no {self.one}", fix)]
        if lacking:
            seen = f"the account may {action}, except in {self.one} {', '.join(lacking)}"
            return [unknown(subject, seen, f"List the games' {self.many} in FORUMS. If one is among these: {fix}")]
        return [ok(subject, f"the account may {action} in every {self.one} that it sees")]
