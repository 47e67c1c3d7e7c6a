"""Checks a Misago forum's address, the login and the account's permissions. The login is the only POST."""

from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from forum_bridge.forums import diagnosis
from forum_bridge.forums.diagnosis import FLOOD, MESSAGES, Finding, Stop, ok, permitted, stop_on_error
from forum_bridge.forums.misago.session import Session, refused
from forum_bridge.forums.misago.urls import LISTS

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


def checks(session: Session, forums: Sequence[str]) -> Iterator[Finding]:
    with stop_on_error(diagnosis.ADDRESS, diagnosis.address_fix("Misago")):
        session.visitor()
    yield ok(diagnosis.ADDRESS, "Misago answers")
    with stop_on_error(LOGIN, "Try USERNAME and PASSWORD in a browser. The account must be active, not banned."):
        me = session.check()
        acl = session.get("/api/auth/").parse(_Rights, "acl")
    yield ok(LOGIN, f"{me.username} (id {me.id})")

    with stop_on_error(diagnosis.POSTING, "Check that the forum's lists of threads open, and try again."):
        # The version is shown only in the admin panel, so 0.40 or later is known by its missing API.
        answer = session.get(LISTS["thread"])
        if answer.status == 404 and not refused(answer):
            raise Stop(diagnosis.VERSION, *_TOO_NEW)
        wanted = [each for each in acl.categories if not forums or str(each.id) in forums]
        public = [each for each in wanted if _is_public(session, each)]
    may_reply = {str(each.id): each.can_reply_threads for each in public}
    may_lock = {str(each.id): each.can_close_threads for each in public}
    yield from _CATEGORIES.findings(forums, may_reply, may_lock)

    yield permitted(MESSAGES, acl.can_use_private_threads, "use private threads", f'{_ROLE} "Can use private threads".')
    if acl.can_use_private_threads is not False:
        start, everyone = acl.can_start_private_threads, acl.can_add_everyone_to_private_threads
        yield permitted("Starting private threads", start, "start them", f'{_ROLE} "Can start private threads".')
        yield permitted(
            "Inviting everyone", everyone, "add everyone to them", f'{_ROLE} "Can add everyone to threads".'
        )
    yield permitted(FLOOD, acl.can_omit_flood_protection, "skip flood control", f'{_ROLE} "Can omit flood protection".')
    search = acl.can_search and acl.can_search_users
    yield permitted("Finding members", search, "search for users", f"{_ROLE}s to search the site and user profiles.")


def _is_public(session: Session, category: _Category) -> bool:
    """False for private threads, which the permissions list as a category, but which have no public thread list."""
    answer = session.get(LISTS["thread"], {"category": category.id})
    if not answer.ok and not refused(answer):
        raise answer.unclear("no list of threads")
    return answer.ok
