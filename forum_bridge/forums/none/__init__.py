"""The "forum" of hosted games. The service stores the posts itself, and `webhook.hosted` shows them."""

from forum_bridge.forums.kind import Kind
from forum_bridge.forums.none.dialect import DIALECT

KIND = Kind(title="No forum", dialect=DIALECT, in_database=True)
