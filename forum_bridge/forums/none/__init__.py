"""No forum: the service keeps the threads and private messages itself, and `webhook.hosted` shows them."""

from typing import TYPE_CHECKING

from forum_bridge.forums.kind import Access, Kind
from forum_bridge.forums.none.dialect import DIALECT

if TYPE_CHECKING:
    from forum_bridge.forums.protocol import Forum


def _connect(access: Access) -> "Forum":
    from forum_bridge.forums.none.adapter import OwnForum

    if access.store is None:
        raise ValueError("With no forum, the referee needs DATABASE.")
    return OwnForum(access.store(), access.public_url)


KIND = Kind(title="No forum", dialect=DIALECT, connect=_connect, in_database=True)
