"""Whether a page may have changed, in one query whose cost does not grow with the game. Every open tab asks."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, Text, bindparam, cast, func, select

from forum_bridge.store.database import Store
from forum_bridge.store.prepared import Prepared
from forum_bridge.store.schema import events, games, hosted_people, hosted_places, hosted_posts, seeds

_thread, _person = hosted_places.alias("thread"), hosted_people.alias("person")


def _last_event(game_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    return select(func.max(events.c.seq)).where(events.c.game_id == game_id).scalar_subquery()


def _last_post(place_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    return select(func.max(hosted_posts.c.id)).where(hosted_posts.c.place_id == place_id).scalar_subquery()


_OF_TABLE_PAGE = Prepared(select(_last_event(games.c.id)).where(games.c.page == bindparam("token")))
_OF_OWN_PAGE = Prepared(
    select(
        _person.c.id,
        _person.c.copy_as,
        _thread.c.locked,
        _last_post(_thread.c.id),
        select(func.max(_last_post(hosted_places.c.id)))
        .where(hosted_places.c.member_id == _person.c.id)
        .scalar_subquery(),
        select(func.sum(_last_event(seeds.c.game_id)))
        .where(seeds.c.thread_id == cast(_thread.c.id, Text))
        .scalar_subquery(),
        _thread.c.links_changed,
    )
    .join_from(_person, _thread, _thread.c.id == _person.c.thread_id)
    .where(_person.c.cookie_hash == bindparam("cookie"), _thread.c.slug == bindparam("address"))
)


def _row(store: Store, query: Prepared, **values: str) -> Sequence[Any] | None:
    rows = query.rows_alone(store, values)
    return tuple(rows[0]) if rows else None


def of_table_page(store: Store, token: str) -> Sequence[Any] | None:
    """None if no game has this page."""
    return _row(store, _OF_TABLE_PAGE, token=token)


def of_own_page(store: Store, slug: str, cookie_hash: str) -> Sequence[Any] | None:
    """It starts with the person's id. None if that cookie is nobody's in that game."""
    return _row(store, _OF_OWN_PAGE, address=slug, cookie=cookie_hash)
