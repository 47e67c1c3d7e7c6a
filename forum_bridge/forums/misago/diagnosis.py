"""Checks a Misago forum's address, the login and the account's permissions. The login is the only POST."""

from collections.abc import Sequence

from pydantic import BaseModel

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import (
    ADDRESS,
    FLOOD,
    FORUMS,
    LOCKING,
    MESSAGES,
    POSTING,
    VERSION,
    Finding,
    failed,
    judged,
    ok,
    unchecked,
)
from forum_bridge.forums.misago.session import Session, refused
from forum_bridge.forums.misago.shapes import Visitor
from forum_bridge.forums.misago.urls import LISTS
from forum_bridge.forums.protocol import ForumError

LOGIN = "Login"
_ROLE = "In the admin panel, give the referee's role the permission"
_TOO_NEW = (
    "this Misago has no /api/threads/, so it is 0.40 or later, and the referee works only with 0.39",
    "Run Misago 0.39, or let the referee host the games itself, as docs/service/no-forum.md says.",
)
_CATEGORIES = diagnosis.SubForumCheck(
    one="category",
    many="categories",
    to_see="Use the number in the category's address, and let the referee's role see and browse it.",
    to_reply='In the admin panel, give the referee\'s role a category role with "Can reply to threads" there.',
    to_lock='In the admin panel, give the referee\'s role a category role with "Can close threads" there.',
)


class _Category(BaseModel):
    id: int
    can_reply_threads: bool | None = None
    can_close_threads: bool | None = None


class _Rights(BaseModel):
    can_use_private_threads: bool | None = None
    can_start_private_threads: bool | None = None
    can_add_everyone_to_private_threads: bool | None = None
    can_omit_flood_protection: bool | None = None
    can_search: bool | None = None
    can_search_users: bool | None = None
    categories: list[_Category]  # those that the account may browse


class _Member(BaseModel):
    id: int
    acl: _Rights


def diagnose(session: Session, forums: Sequence[str]) -> list[Finding]:
    later = diagnosis.rights(forums)
    try:
        answer = session.client.get("/api/auth/")
        if not answer.ok:
            raise answer.unclear("a page that is not from Misago's API")
        answer.parse(Visitor)
    except ForumError as error:
        return [diagnosis.bad_address(error, "Misago"), *unchecked([LOGIN, *later], "the forum's answer")]
    found = [ok(ADDRESS, "Misago answers")]
    try:
        me = session.check()
        acl = session.get("/api/auth/").parse(_Member).acl
    except ForumError as error:
        fix = "Sign in with USERNAME and PASSWORD in a browser. The account must be active and not banned."
        return [*found, failed(LOGIN, error, fix), *unchecked(later, "a login")]
    found.append(ok(LOGIN, f"{me.username} (id {me.id})"))
    try:
        if _lacks_the_threads_api(session):
            return [*found, failed(VERSION, *_TOO_NEW), *unchecked(later, "a Misago that the referee works with")]
        found += _categories(session, acl, forums)
    except ForumError as error:
        found.append(failed(POSTING, error, "Check that the forum's lists of threads open, and try again."))
        found += unchecked([FORUMS, LOCKING] if forums else [LOCKING], "the lists of threads")
    search = acl.can_search and acl.can_search_users
    return [
        *found,
        *_messages(acl),
        judged(FLOOD, acl.can_omit_flood_protection, "skip flood control", f'{_ROLE} "Can omit flood protection".'),
        judged("Finding members", search, "search for users", f"{_ROLE}s to search the site and user profiles."),
    ]


def _lacks_the_threads_api(session: Session) -> bool:
    """Detects Misago 0.40 or later by its missing API, since the version is shown only in the admin panel."""
    answer = session.get(LISTS["thread"])
    return answer.status == 404 and not refused(answer)


def _messages(acl: _Rights) -> list[Finding]:
    use = judged(MESSAGES, acl.can_use_private_threads, "use private threads", f'{_ROLE} "Can use private threads".')
    if use.state == "failed":
        return [use, *unchecked(["Starting private threads", "Inviting everyone"], "private threads")]
    start, everyone = acl.can_start_private_threads, acl.can_add_everyone_to_private_threads
    return [
        use,
        judged("Starting private threads", start, "start them", f'{_ROLE} "Can start private threads".'),
        judged("Inviting everyone", everyone, "add everyone to them", f'{_ROLE} "Can add everyone to threads".'),
    ]


def _categories(session: Session, acl: _Rights, forums: Sequence[str]) -> list[Finding]:
    wanted = [each for each in acl.categories if not forums or str(each.id) in forums]
    public = [each for each in wanted if _is_public(session, each)]
    may_reply = {str(each.id): each.can_reply_threads for each in public}
    may_lock = {str(each.id): each.can_close_threads for each in public}
    return _CATEGORIES.findings(forums, may_reply, may_lock)


def _is_public(session: Session, category: _Category) -> bool:
    """False for private threads, which the permissions list as a category, but which have no public thread list."""
    answer = session.get(LISTS["thread"], {"category": category.id})
    if not answer.ok and not refused(answer):
        raise answer.unclear("no list of threads")
    return answer.ok
