"""The results of `doctor`'s checks, and the names of the checks that all forums share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

ADDRESS = "Address"
VERSION = "Version"
POSTING = "Posting"
LOCKING = "Locking"
MESSAGES = "Private messages"
FLOOD = "Flood control"
APPROVAL = "Approval of replies"
FORUMS = "FORUMS"


@dataclass(frozen=True, slots=True)
class Finding:
    """Safe to print: it holds no credential and nothing that anyone posted."""

    subject: str
    state: Literal["ok", "failed", "warning", "unknown"]
    seen: str
    fix: str = ""  # how to mend it or, if the state is "unknown", how to check it by hand


def ok(subject: str, seen: str) -> Finding:
    return Finding(subject, "ok", seen)


def failed(subject: str, seen: object, fix: str) -> Finding:
    return Finding(subject, "failed", str(seen), fix)


def warning(subject: str, seen: str, fix: str) -> Finding:
    """A finding for something that works, but probably not as the admin wants."""
    return Finding(subject, "warning", seen, fix)


def unknown(subject: str, seen: object, fix: str = "") -> Finding:
    return Finding(subject, "unknown", str(seen), fix)


def judged(subject: str, allowed: bool | None, action: str, fix: str) -> Finding:
    """The finding for one permission of the referee's account. `allowed` is None if the forum does not say."""
    if allowed is None:
        return unknown(subject, f"the forum does not say whether the account may {action}", fix)
    return (
        ok(subject, f"the account may {action}") if allowed else failed(subject, f"the account may not {action}", fix)
    )


def unchecked(subjects: Iterable[str], needed: str) -> list[Finding]:
    return [unknown(subject, f"not checked, for want of {needed}") for subject in subjects]


def rights(forums: Iterable[str]) -> list[str]:
    """The checks that can be made only once the forum has accepted the credentials."""
    return [*([FORUMS] if list(forums) else []), POSTING, LOCKING, MESSAGES, FLOOD]


def bad_address(error: Exception, kind: str) -> Finding:
    fix = f"Set URL to the address that a browser ends on at the forum's front page. Check that it is up and is {kind}."
    return failed(ADDRESS, error, getattr(error, "fix", fix))


@dataclass(frozen=True, slots=True)
class SubForumCheck:
    """Checks the referee's permissions in each sub-forum. The fields word the findings in that forum's own terms."""

    one: str  # its word for a sub-forum, like "category"
    many: str
    to_see: str  # the fix for each missing right
    to_reply: str
    to_lock: str

    def findings(
        self, wanted: Sequence[str], may_reply: Mapping[str, bool | None], may_lock: Mapping[str, bool | None]
    ) -> list[Finding]:
        """`wanted` is the FORUMS setting. `may_reply` and `may_lock` have the id of every sub-forum that is visible."""
        if not wanted:
            return [
                self.anywhere(POSTING, may_reply, "reply", self.to_reply),
                self.anywhere(LOCKING, may_lock, "close threads", self.to_lock),
            ]
        found = []
        for key in wanted:
            name = f"{self.one} {key}"
            posting, locking = f"{POSTING} in {name}", f"{LOCKING} in {name}"
            if key in may_reply:
                found.append(ok(FORUMS, f"{name} exists"))
                found.append(judged(posting, may_reply[key], "reply", self.to_reply))
                found.append(judged(locking, may_lock[key], "close threads", self.to_lock))
            else:
                found.append(failed(FORUMS, f"{name} is missing or hidden", self.to_see))
                found += unchecked([posting, locking], "it")
        return found

    def anywhere(self, subject: str, rights: Mapping[str, bool | None], action: str, fix: str) -> Finding:
        """Checks one permission when FORUMS is not set.

        It fails only if no sub-forum grants it, because some, such as Announcements, are rightly closed to the referee.
        """
        lacking = [key for key, allowed in rights.items() if not allowed]
        if len(lacking) == len(rights):
            return failed(subject, f"the account may {action} in no {self.one}", fix)
        if lacking:
            seen = f"the account may {action}, except in {self.one} {', '.join(lacking)}"
            return unknown(
                subject, seen, f"List the games' {self.many} in FORUMS. If one of these is among them: {fix}"
            )
        return ok(subject, f"the account may {action} in every {self.one} that it sees")
