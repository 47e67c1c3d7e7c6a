"""A page's version is a few values from the database. If none of them has changed, the page has not changed either.

Every open tab polls this, so it is one query, whose cost does not grow with the game.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, ScalarSelect, Text, bindparam, cast, func, select

from forum_bridge.store.database import Store
from forum_bridge.store.schema import events, games, hosted_people, hosted_places, hosted_posts, seeds, unconfirmed

_thread, _person = hosted_places.alias("thread"), hosted_people.alias("person")


def _last_event(game_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    return select(func.max(events.c.seq)).where(events.c.game_id == game_id).scalar_subquery()


def _last_post(place_id: ColumnElement[Any]) -> ScalarSelect[Any]:
    return select(func.max(hosted_posts.c.id)).where(hosted_posts.c.place_id == place_id).scalar_subquery()


_IS_OF_THREAD = seeds.c.thread_id == cast(_thread.c.id, Text)
_OF_TABLE_PAGE = select(games.c.id, _last_event(games.c.id)).where(games.c.page == bindparam("token"))
_OF_OWN_PAGE = (
    select(
        _person.c.id,
        _person.c.copy_as,
        _thread.c.locked,
        _last_post(_thread.c.id),
        select(func.max(_last_post(hosted_places.c.id)))
        .where(hosted_places.c.member_id == _person.c.id)
        .scalar_subquery(),
        select(func.sum(_last_event(seeds.c.game_id))).where(_IS_OF_THREAD).scalar_subquery(),
        # An MC's page shows the yes/no questions put to players. Those are not events, so they are checked here.
        select(func.sum(unconfirmed.c.asked_after))
        .where(_IS_OF_THREAD, unconfirmed.c.game_id == seeds.c.game_id, unconfirmed.c.in_thread)
        .scalar_subquery(),
        _thread.c.links_changed,
    )
    .join_from(_person, _thread, _thread.c.id == _person.c.thread_id)
    .where(_person.c.cookie_hash == bindparam("cookie"), _thread.c.slug == bindparam("address"))
)


def of_table_page(store: Store, token: str) -> Sequence[Any] | None:
    """The version of a public page, starting with its game's id. None if no game has this page."""
    with store.read_once() as tx:
        return tx.execute(_OF_TABLE_PAGE, {"token": token}).first()


def of_own_page(store: Store, slug: str, cookie_hash: str) -> Sequence[Any] | None:
    """The version of a person's own page, starting with their id. None if the cookie is not valid for that game."""
    with store.read_once() as tx:
        return tx.execute(_OF_OWN_PAGE, {"address": slug, "cookie": cookie_hash}).first()
