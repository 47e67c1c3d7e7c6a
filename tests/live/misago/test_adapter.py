"""Misago's quirks, on the real thing."""

import time

import pytest
import requests

from forum_bridge.forums import Account, KeyRefused, Rejected, TryLater
from forum_bridge.forums.misago.adapter import Misago
from tests.live.misago.board import adapter
from tests.live.misago.members import api, member, setting

pytestmark = pytest.mark.live


@pytest.fixture
def forum():
    return adapter()


@pytest.fixture
def ana():
    return member("ana")


@pytest.fixture
def mod():
    return member("mod")


@pytest.fixture
def place(ana):
    return ana.start_thread("The holding", "First post")


def texts(forum, place):
    return [post.text for post in forum.read(place, 0)]


def lapse(forum):
    """End the adapter's session on the forum's side, leaving it the dead cookie."""
    cookies = {name: forum._session.client.cookie(name) for name in ("sessionid", "csrftoken")}
    headers = {"X-CSRFToken": cookies["csrftoken"]}
    requests.post(f"{setting('URL')}/logout/", cookies=cookies, headers=headers, timeout=60)
    assert requests.get(f"{setting('URL')}/api/auth/", cookies=cookies, timeout=60).json()["id"] is None


def watch(forum):
    """The paths that the adapter asks for from now on."""
    client, paths = forum._session.client, []
    call = client.call
    client.call = lambda method, path, **options: paths.append(path) or call(method, path, **options)
    return paths


def test_a_wrong_password_is_tried_once():
    forum = Misago(setting("URL"), "referee", "not the password")
    with pytest.raises(KeyRefused, match="PASSWORD"):
        forum.me()
    paths = watch(forum)
    with pytest.raises(KeyRefused):
        forum.changes(None, 0)
    assert paths == []


def test_a_reply_after_the_session_lapses_is_posted_once(forum, place):
    forum.me()
    lapse(forum)
    forum.send(place, "Still here")
    assert texts(forum, place) == ["First post", "Still here"]


def test_a_lapsed_session_hides_no_members_only_thread(forum, ana):
    since = time.time()
    cursor = forum.changes(None, since).cursor
    place = ana.start_thread("Members only", "First post", "BACKSTAGE")
    lapse(forum)
    assert forum.changes(cursor, since).places == (place,)
    lapse(forum)
    assert texts(forum, place) == ["First post"]


def test_a_held_post_is_read_only_if_it_is_the_referees_own(forum, ana, mod):
    place = ana.start_thread("The holding", "First post", "QUEUE")
    held = ana.post(place, "Held move")
    assert forum.send(place, "Held reply").held
    assert texts(forum, place) == ["First post", "Held reply"]
    assert [post.held for post in forum.read(place, 0)] == [False, True]
    lapse(forum)
    assert texts(forum, place) == ["First post", "Held reply"]
    assert len(mod.posts(place)) == 3
    assert texts(adapter("mod"), place) == ["First post"]
    mod.change(place, "is-unapproved", False, held)
    assert texts(forum, place) == ["First post", "Held move", "Held reply"]


@pytest.mark.parametrize("reader", ["referee", "mod"])
def test_what_is_hidden_is_left_out_even_for_an_account_that_sees_it(reader, place, ana, mod):
    forum, hidden = adapter(reader), ana.post(place, "Second post")
    assert texts(forum, place) == ["First post", "Second post"]
    mod.change(place, "is-hidden", True, hidden)
    assert texts(forum, place) == ["First post"]
    mod.change(place, "is-hidden", True)
    with pytest.raises(Rejected):
        forum.read(place, 0)
    with pytest.raises(Rejected):
        forum.thread(place.id)


def test_flood_control_means_later(place):
    forum = adapter("slow")
    with pytest.raises(TryLater, match="flood control") as caught:
        for number in range(10):
            forum.send(place, f"Reply {number}")
    time.sleep(caught.value.wait)
    forum.send(place, "After the wait")
    assert texts(forum, place)[1:] == [*(f"Reply {n}" for n in range(number)), "After the wait"]
    with pytest.raises(TryLater, match="flood control"):
        for _ in range(10):
            forum.open_conversation(member("cy").account, "Your picks", "Choose two")


def test_members_cannot_post_under_five_characters(ana, place):
    with pytest.raises(AssertionError, match="400"):
        ana.post(place, "help")


def test_a_closed_thread_that_cannot_be_read_does_not_look_empty(forum, ana, mod):
    place = ana.start_thread("The holding", "First post", "ATTIC")
    mod.change(place, "is-closed", True)
    with pytest.raises(Rejected, match="closed"):
        forum.read(place, 0)


def test_with_the_right_to_close_threads_a_closed_one_is_read_and_answered(forum, place, mod):
    mod.change(place, "is-closed", True)
    forum.send(place, "Last word")
    assert forum.thread(place.id).locked
    assert texts(forum, place) == ["First post", "Last word"]


def test_a_third_participant_shows_and_their_joining_is_no_post(forum, ana):
    place = ana.start_conversation("A question", "First post")
    ana.invite(place, "cy")
    assert forum.conversation(place.id).members == {forum.me().id, ana.id, member("cy").id}
    assert texts(forum, place) == ["First post"]
    member("cy").leave(place)
    assert forum.conversation(place.id).members == {forum.me().id, ana.id}
    ana.leave(place)
    with pytest.raises(Rejected):
        forum.send(place, "Anyone here?")


def test_a_conversation_goes_to_the_account_and_not_to_whoever_has_its_old_name(forum, ana):
    sent = forum.open_conversation(Account(ana.id, "ben"), "Your picks", "Choose two")
    assert forum.conversation(sent.place.id).members == {forum.me().id, ana.id}


@pytest.mark.parametrize("title", ["", "?!?!?!", "🎲" * 10, "装" * 90, "ʰ" * 5, "a\x00\nb", "_____"])
def test_any_title_opens_a_conversation(forum, ana, title):
    assert texts(forum, forum.open_conversation(ana.account, title, "Choose two").place) == ["Choose two"]


def test_four_pages_with_events_are_read_whole_and_reread_without_their_sources(forum, place, ana, mod):
    for number in range(1, 62):
        ana.post(place, f"Post {number}")
        if number in (17, 18, 34):
            mod.change(place, "title", f"Renamed at {number}")
    assert ana.call("GET", api(place))["pages"] == 4
    expected = ["First post", *(f"Post {number}" for number in range(1, 62))]
    assert texts(forum, place) == expected
    paths = watch(forum)
    assert texts(forum, place) == expected
    assert set(paths) == {f"{api(place)}posts/"}


def test_merged_posts_are_read_afresh(forum, place, ana, mod):
    posts = [ana.post(place, "One half"), ana.post(place, "Other half")]
    assert len(forum.read(place, 0)) == 3
    mod.call("POST", f"{api(place)}posts/merge/", {"posts": posts})
    assert texts(forum, place) == ["First post", "One half\n\nOther half"]


def test_a_pinned_thread_hides_nothing_and_a_quiet_poll_is_two_requests(forum, place, ana, mod):
    mod.change(place, "weight", 2)
    since = time.time()
    cursor = forum.changes(None, since).cursor
    started = tuple(ana.start_thread(f"Thread {number}", "First post") for number in range(30))
    changes = forum.changes(cursor, since)
    assert changes.places == started
    assert len(changes.cursor) < 300
    paths = watch(forum)
    assert forum.changes(changes.cursor, since).places == ()
    assert len(paths) == 2
    ana.post(place, "In the pinned one")
    assert forum.changes(changes.cursor, since).places == (place,)
    mod.change(place, "weight", 0)


def test_only_the_listed_categories_and_private_threads_are_polled(ana):
    forum, since = adapter(forums=[setting("BACKSTAGE")]), time.time()
    ana.start_thread("Elsewhere", "First post")
    wanted = ana.start_thread("Backstage", "First post", "BACKSTAGE"), ana.start_conversation("Hello", "First post")
    assert forum.changes(None, since).places == wanted
    assert forum.thread(wanted[0].id).forum_id == setting("BACKSTAGE")
