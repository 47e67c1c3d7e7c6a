"""The MyBB adapter, on replies recorded from a real forum by record.py."""

import json
import re
from urllib.parse import parse_qsl

import pytest
import responses

from forum_bridge.admin import plugins
from forum_bridge.forums import (
    Account,
    Attachment,
    Hint,
    KeyRefused,
    Malformed,
    MaybeSent,
    Place,
    Rejected,
    TryLater,
    WrongSecret,
)
from forum_bridge.forums.detect import Found, detect
from forum_bridge.forums.mybb import PROBE, VERSION
from forum_bridge.forums.mybb.adapter import MyBB
from forum_bridge.forums.mybb.mail import conversation_id, with_serial
from forum_bridge.forums.signed import HEADER, signature
from tests.forums.mybb.record import FOLDER, HOME


def recorded(name):
    return json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8"))


def body(name):
    return recorded(name)["body"]


ROW = body("thread")["thread"]
THREAD = Place("thread", f"{ROW['tid']}-{ROW['dateline']}")
LONG = Place("thread", "{tid}-{dateline}".format(**body("long_first")["thread"]))
OPENING = body("message")["message"]
ANA = Account(str(OPENING["to"][0]["uid"]), "ana")


class Web:
    def __init__(self, mock):
        self.mock = mock

    def answer(self, call, name, method="GET", **changed):
        """From now on, the call gets this recording."""
        reply = recorded(name)
        pattern = re.compile(rf"{HOME}/misc\.php\?action=forum_bridge&call={call}(&|$)")
        self.mock.upsert(
            method, pattern, json.dumps(reply["body"] | changed), status=reply["status"], headers=reply["headers"]
        )

    def pages(self, parameter, names):
        for value, name in names.items():
            match = responses.matchers.query_param_matcher({"call": "posts", parameter: value}, strict_match=False)
            self.mock.get(f"{HOME}/misc.php", json=body(name), match=[match])

    def written(self):
        return [dict(parse_qsl(call.request.body)) for call in self.mock.calls if call.request.method == "POST"]


@pytest.fixture
def web():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        web = Web(mock)
        for call in ("me", "thread", "messages"):
            web.answer(call, call)
        yield web


def adapter(forums=()):
    return MyBB(HOME, "the-key", forums=forums)


@pytest.fixture
def forum(web):
    return adapter()


def conversations(web, forum):
    """The referee's own, the one with Ben reading, and the one under Ana's subject."""
    web.answer("changes", "changes_messages")
    return forum.changes(None, OPENING["dateline"]).places


def hints(forum, /, **delivery):
    data = json.dumps(delivery).encode()
    return forum.hints("hush", {HEADER: signature("hush", data)}, data)


def states(forum):
    return {finding.subject: finding for finding in forum.diagnose()}


def test_a_merged_post_keeps_its_id_and_gains_text(web, forum):
    web.answer("posts", "posts")
    before = forum.read(THREAD, 0)[-1]
    web.answer("posts", "posts_merged")
    after = forum.read(THREAD, 0)[-1]
    assert (after.id, after.posted_at) == (before.id, before.posted_at)
    assert after.text == "Keeler looks up.\nShe waits.\n[hr]\n[move]seize by force[/move]"


def test_a_merged_post_is_read_from_the_time_of_the_merge(web, forum):
    web.answer("posts", "posts_merged")
    merged = body("posts_merged")["posts"][-1]["edittime"]
    assert [post.author.name for post in forum.read(THREAD, merged)] == ["ana"]
    assert forum.read(THREAD, merged + 1) == []


@pytest.mark.parametrize("listed", ["changes_merged", "changes"], ids=["later", "in the same second"])
def test_a_merge_names_its_thread_once(web, forum, listed):
    web.answer("changes", "changes")
    web.answer("messages", "messages", messages=[])
    web.answer("posts", "posts")
    first = forum.changes(None, ROW["dateline"])
    assert (first.places, forum.changes(first.cursor, 0).places) == ((THREAD,), ())
    web.answer("changes", listed)
    web.answer("posts", "posts_merged")
    second = forum.changes(first.cursor, 0)
    assert (second.places, forum.changes(second.cursor, 0).places) == ((THREAD,), ())


def test_a_thread_that_fails_does_not_fail_the_poll_and_is_named_when_it_can_be(web, forum):
    web.answer("changes", "changes")
    web.answer("messages", "messages", messages=[])
    for call in ("posts", "thread"):
        web.mock.upsert("GET", re.compile(rf"{HOME}/misc\.php\?action=forum_bridge&call={call}(&|$)"), status=500)
    first = forum.changes(None, ROW["dateline"])
    assert (first.places, list(first.failed)) == ((), [f"thread number {ROW['tid']}"])
    web.answer("changes", "changes", threads=[])
    web.answer("thread", "thread")
    second = forum.changes(first.cursor, 0)
    assert (second.places, second.failed, forum.changes(second.cursor, 0).places) == ((THREAD,), {}, ())


def test_a_thread_outside_the_listed_forums_costs_no_request(web):
    web.answer("changes", "changes")
    web.answer("messages", "messages", messages=[])
    assert adapter(["99"]).changes(None, ROW["dateline"]).places == ()
    assert [call.request.params["call"] for call in web.mock.calls] == ["changes", "messages"]


def test_a_games_thread_is_named_outside_the_listed_forums_too(web):
    web.answer("changes", "changes")
    web.answer("messages", "messages", messages=[])
    web.answer("posts", "posts")
    assert adapter(["99"]).changes(None, ROW["dateline"], {THREAD.id}).places == (THREAD,)


def test_a_reused_post_number_gets_a_new_id(web, forum):
    assert body("posts")["posts"][-1]["pid"] == body("posts_reused")["posts"][-1]["pid"]
    web.answer("posts", "posts")
    old = forum.read(THREAD, 0)[-1]
    web.answer("posts", "posts_reused")
    assert forum.read(THREAD, 0)[-1].id != old.id


def test_a_reused_thread_number_is_another_thread_and_gets_nothing_meant_for_the_old_one(web, forum):
    assert body("thread_reused")["thread"]["tid"] == ROW["tid"]
    web.answer("thread", "thread_reused")
    web.answer("posts", "long_rest")
    assert forum.locate(ROW["url"]) == LONG.id != THREAD.id
    for call in (
        lambda: forum.read(THREAD, 0),
        lambda: forum.send(THREAD, "A reply"),
        lambda: forum.set_locked(THREAD.id, True),
    ):
        with pytest.raises(Rejected, match="another has its number"):
            call()
    assert web.written() == []


def test_a_thread_is_read_forward_over_pages(web, forum):
    web.pages("after", {0: "long_first", body("long_first")["posts"][-1]["pid"]: "long_rest"})
    assert [post.text for post in forum.read(LONG, 0)][1:] == [f"Post {number}" for number in range(1, 102)]


def test_shown_pages_go_backward(web, forum):
    web.pages("before", {0: "long_last", body("long_last")["posts"][0]["pid"]: "long_earlier"})
    last = forum.shown_page(LONG.id, "move")
    first = forum.shown_page(LONG.id, "move", last)
    assert [(len(page.posts), page.earlier) for page in (last, first)] == [(100, 1), (2, 0)]
    assert first.posts[-1].order < last.posts[0].order


def test_only_a_posts_own_attachment_is_placed_and_a_held_post_is_not_shown(web, forum):
    one, other = body("posts")["posts"]
    one |= {"message": "[attachment=7] [attachment=8]", "attachments": [{"aid": 7, "name": "map.png", "size": 9}]}
    web.answer("posts", "posts", posts=[one, other | {"visible": 0}])
    [post] = forum.shown_page(THREAD.id, "move").posts
    assert f'<img src="{post.attachments[0].url}" alt="Attachment 7"/> [attachment=8]' in post.html


def test_pages_that_never_end_are_a_failed_read(web, forum):
    web.answer("posts", "long_first")
    with pytest.raises(TryLater, match="do not advance"):
        forum.read(LONG, 0)


@pytest.mark.parametrize(
    ("address", "asked"),
    [
        (f"{HOME}/showthread.php?tid=12&page=2", "tid=12"),
        ("www.forum.example/showthread.php?pid=40#pid40", "pid=40"),
        (f"<{HOME}/showthread.php?tid=12>.", "tid=12"),
        (f"{HOME}/thread-12-post-40.html#pid40", "tid=12"),
        (f"{HOME}/post-40.html", "pid=40"),
        (f"{HOME}/archive/index.php?thread-12.html", "tid=12"),
        (f"{HOME}/forumdisplay.php?fid=12", None),
        (f"{HOME}/other/showthread.php?tid=12", None),
        ("https://elsewhere.example/showthread.php?tid=12", None),
        ("https://[", None),
    ],
)
def test_an_address_is_located_by_its_thread_or_post(web, forum, address, asked):
    assert forum.locate(address) == (asked and THREAD.id)
    assert [call.request.url.rpartition("&")[2] for call in web.mock.calls] == ([asked] if asked else [])


def test_a_reply_stays_in_its_conversation_though_mybb_cuts_and_censors_the_subject(web, forum):
    web.answer("message", "message", "POST")
    place = forum.open_conversation(ANA, "Fire: the darn return", "Choose two").place
    assert body("messages")["messages"][1]["subject"].startswith("Re: Fithe ***** return")
    restarted = adapter()
    assert [post.author.name for post in restarted.read(place, 0)] == ["referee", "ana"]
    assert restarted.conversations(0) == [restarted.conversation(place.id)]
    assert restarted.conversation(place.id).title == "Fire: the darn return"
    assert re.fullmatch(r"\d+-[0-9a-f]+", place.id)


def test_a_conversation_that_8fc6854_started_keeps_its_id():
    assert conversation_id([2, 4], "Re: Rust Valley [#12345678]", 2) == "4-d32e064862b0255b12b6"


def test_another_reader_or_another_subject_is_another_conversation(web, forum):
    found = [adapter().conversation(place.id) for place in conversations(web, forum)]
    assert [(len(each.members), each.starter_id) for each in found] == [(2, forum.me().id), (3, ANA.id), (2, ANA.id)]


def test_a_reply_goes_to_everyone_in_the_conversation_under_its_subject(web, forum):
    web.answer("message", "message", "POST")
    for place in conversations(web, forum)[:2]:
        forum.send(place, "Noted")
    ben = body("messages")["messages"][2]["to"][1]["uid"]
    subject = f"Re: {OPENING['subject']}"
    assert [(sent["to"], sent["subject"]) for sent in web.written()] == [
        (ANA.id, subject),
        (f"{ANA.id},{ben}", subject),
    ]


def test_messages_are_named_once(web, forum):
    web.answer("changes", "changes_messages")
    first = forum.changes(None, OPENING["dateline"])
    assert (len(first.places), forum.changes(first.cursor, 0).places) == (3, ())


@pytest.mark.parametrize(
    "failure",
    [
        {"status": 500},
        {"status": 403, "json": {"error": {"code": "forbidden"}}},
        {"status": 503, "headers": {"Retry-After": "1800"}, "body": "MyBB SQL Error"},
    ],
)
def test_messages_that_cannot_be_listed_hold_up_no_thread_and_are_named_later(web, forum, failure):
    active = {"tid": ROW["tid"], "fid": ROW["fid"], "at": OPENING["dateline"]}
    web.answer("changes", "changes_messages", threads=[active], now=OPENING["dateline"] + 3600)
    web.answer("posts", "posts")
    web.mock.upsert("GET", re.compile(rf"{HOME}/misc\.php\?action=forum_bridge&call=messages(&|$)"), **failure)
    first = forum.changes(None, OPENING["dateline"])
    assert (first.places, list(first.failed)) == ((THREAD,), ["private messages"])
    # While the account may not use its mailbox, the plugin gives 0 as the time of the last message.
    web.answer("changes", "changes_messages", threads=[], now=OPENING["dateline"] + 7200, last_message_at=0)
    second = forum.changes(first.cursor, 0)
    web.answer("changes", "changes_messages", threads=[], now=OPENING["dateline"] + 9000)
    web.answer("messages", "messages")
    third = forum.changes(second.cursor, 0)
    assert (len(third.places), third.failed, forum.changes(third.cursor, 0).places) == (3, {}, ())


@pytest.mark.parametrize(("status", "wait"), [(429, 1800), (503, 120)])
def test_a_pause_that_the_forum_asks_for_stops_the_whole_poll(web, forum, status, wait):
    web.answer("changes", "changes_messages")
    messages = re.compile(rf"{HOME}/misc\.php\?action=forum_bridge&call=messages(&|$)")
    web.mock.upsert("GET", messages, status=status, headers={"Retry-After": str(wait)})
    with pytest.raises(TryLater) as raised:
        forum.changes(None, OPENING["dateline"])
    assert raised.value.wait == wait


def test_messages_are_named_later_if_the_mailbox_was_disabled_before_any_poll_saw_them(web, forum):
    later = OPENING["dateline"] + 3600
    active = {"tid": ROW["tid"], "fid": ROW["fid"], "at": later}
    web.answer("changes", "changes_messages", threads=[active], now=later, last_message_at=0)
    web.answer("posts", "posts")
    messages = re.compile(rf"{HOME}/misc\.php\?action=forum_bridge&call=messages(&|$)")
    web.mock.upsert("GET", messages, status=403, json={"error": {"code": "forbidden"}})
    first = forum.changes(None, OPENING["dateline"])
    web.answer("changes", "changes_messages", threads=[], now=later + 60)
    web.answer("messages", "messages")
    second = forum.changes(first.cursor, 0)
    assert (len(second.places), second.failed, forum.changes(second.cursor, 0).places) == (3, {}, ())
    assert (first.places, list(first.failed)) == ((THREAD,), ["private messages"])


@pytest.mark.parametrize("title", ["", "Re: Fw:", "Rust", "A long title " * 40, "🎲" * 90, "Two\nlines\0"])
def test_each_opened_conversation_has_its_own_subject_with_room_for_a_reply(title):
    one, other = with_serial(title), with_serial(title)
    assert (
        conversation_id([4], one, 2) == conversation_id([2, 4], f"RE: Fw: {one} ", 2) != conversation_id([4], other, 2)
    )
    assert len(f"Re: {one}".encode()) <= 85
    assert one.isprintable()


@pytest.mark.parametrize(
    ("name", "kind", "cause"),
    [
        ("flood", TryLater, "429"),
        ("recipient", Rejected, "mailbox is full"),
        ("own_quota", TryLater, "own mailbox is full"),
        ("invalid", Rejected, "does not accept"),
        ("not_found", Rejected, "gone"),
        ("wrong_key", KeyRefused, "API_KEY"),
        ("off", KeyRefused, "is off"),
    ],
)
def test_each_refusal_says_what_to_do_next_and_is_not_tried_again(web, forum, name, kind, cause):
    web.answer("message", name, "POST")
    with pytest.raises(kind, match=cause) as raised:
        forum.open_conversation(ANA, "Your picks", "Choose two")
    assert type(raised.value) is kind
    assert getattr(raised.value, "wait", None) == body(name)["error"].get("wait")
    assert len(web.written()) == 1


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        ({"status": 503, "body": "MyBB SQL Error"}, MaybeSent),
        ({"status": 503, "json": {"error": "a proxy's own"}}, MaybeSent),
        ({"status": 200, "body": ""}, MaybeSent),
        ({"status": 403, "body": "A firewall's page"}, TryLater),
    ],
)
def test_an_answer_that_is_not_the_plugins_is_never_final(web, forum, reply, kind):
    web.mock.post(f"{HOME}/misc.php", **reply)
    with pytest.raises(kind):
        forum.send(THREAD, "A reply")


@pytest.mark.parametrize(("visible", "held"), [(1, False), (0, True)])
def test_a_reply_says_whether_it_is_held(web, forum, visible, held):
    web.mock.post(f"{HOME}/misc.php", json={"post": body("posts")["posts"][0] | {"visible": visible}})
    assert forum.send(THREAD, "Reply").held == held


def test_a_lower_limit_of_the_forums_own_is_kept_in_any_script(web, forum):
    web.answer("me", "me", max_post_bytes=8000)
    forum.me()
    assert forum.dialect.limit == 2000


def test_hints_use_the_ids_that_reading_gives(web, forum):
    web.answer("posts", "posts")
    post, message = body("posts")["posts"][-1], body("messages")["messages"][1]
    told = {"post": f"{post['pid']}-{post['dateline']}", "forum": 3, "text": "Hi", "started": ROW["dateline"]}
    assert hints(adapter(), kind="thread", place=ROW["tid"], **told) == [
        Hint(THREAD, forum.read(THREAD, 0)[-1].id, "Hi", "3")
    ]
    place = conversations(web, forum)[0]
    told = {"subject": message["subject"], "to": [message["to"][0]["uid"]]}
    assert hints(forum, kind="conversation", place=message["from"]["uid"], **told) == [Hint(place)]


def test_a_delivery_is_refused_for_its_signature_and_then_for_its_shape(forum):
    with pytest.raises(WrongSecret):
        forum.hints("hush", {HEADER: signature("other", b"{}")}, b"{}")
    with pytest.raises(Malformed, match="delivery: post"):
        hints(forum, kind="thread", place=1, post="private words")
    with pytest.raises(Malformed, match="delivery: started"):
        hints(forum, kind="thread", place=1)


def test_a_forum_without_the_plugin_is_detected_and_told_to_install_it(web, forum):
    web.mock.reset()
    web.mock.get(HOME + PROBE, json=body("stranger"))
    web.mock.get(re.compile(f"{HOME}/(?!xmlhttp)"), body="")
    assert detect(ROW["url"]) == Found("mybb", HOME)
    found = states(forum)
    assert (found["Address"].state, found["Plugin"].state) == ("ok", "failed")
    assert "forum-bridge plugin mybb" in found["Plugin"].fix


def test_a_site_that_is_not_mybb_is_a_wrong_address(web, forum):
    web.mock.reset()
    web.mock.get(re.compile(HOME), status=404)
    assert states(forum)["Address"].state == "failed"


@pytest.mark.parametrize(("name", "seen"), [("off", "is off"), ("wrong_key", "does not accept API_KEY")])
def test_doctor_tells_an_api_that_is_off_from_a_wrong_secret(web, forum, name, seen):
    web.answer("me", name)
    [fault] = [finding for finding in forum.diagnose() if finding.state == "failed"]
    assert (fault.subject, seen in fault.seen) == ("API key", True)


def test_doctor_names_each_missing_right(web):
    rights = body("me")["rights"]
    games, attic = (next(str(each["fid"]) for each in rights["forums"] if each["lock"] is may) for may in (True, False))
    assert "failed" not in {finding.state for finding in adapter([games]).diagnose()}
    web.answer("me", "me", rights=rights | {"pm": False, "pm_quota": 200, "flood_exempt": False})
    failed = {finding.subject for finding in adapter([attic, "99"]).diagnose() if finding.state == "failed"}
    assert failed == {f"Locking in forum {attic}", "FORUMS", "Private messages", "Flood control of messages", "Mailbox"}


@pytest.mark.parametrize(("wanted", "states"), [(["3"], set()), (["3", "4"], {"failed"}), ([], {"unknown"})])
def test_doctor_names_a_forum_where_the_referee_must_wait_though_it_moderates_another(web, wanted, states):
    web.answer("me", "me_flood_control")
    faults = [each for each in adapter(wanted).diagnose() if each.subject.startswith("Flood") and each.state != "ok"]
    assert {each.state for each in faults} == states
    assert all(re.search(r"forum (2, )?4", each.subject + each.seen) for each in faults)


def test_the_recordings_are_of_this_releases_plugin():
    source = (plugins.templates("mybb") / "inc/plugins/forum_bridge.php.in").read_text("utf-8")
    assert body("me")["version"] == VERSION and f"'FORUM_BRIDGE_VERSION', '{VERSION}'" in source


def test_another_version_of_the_plugin_plays_on_and_doctor_asks_for_an_upgrade(web, forum):
    web.answer("me", "me", version="1.1", rights={})
    assert forum.me().name == "referee"
    [note] = [each for each in forum.diagnose() if each.state in ("warning", "failed")]
    assert (note.subject, note.state, "forum-bridge plugin mybb" in note.fix) == ("Plugin", "warning", True)


@pytest.mark.parametrize(
    ("wanted", "notes"), [("3", []), ("4", ["the referee's replies wait for a moderator in forum 4"])]
)
def test_doctor_warns_where_replies_are_held(web, wanted, notes):
    rights = body("me")["rights"]
    forums = [each | {"lock": True, "held": each["fid"] == 4} for each in rights["forums"]]
    web.answer("me", "me", rights=rights | {"forums": forums})
    assert [each.seen for each in adapter([wanted]).diagnose() if each.state != "ok"] == notes


def test_an_account_is_found_by_id_and_by_its_exact_name(web, forum):
    web.answer("user", "me")
    me = forum.me()
    assert (forum.account(me.id), forum.find_account("REFEREE"), forum.find_account("référée")) == (me, me, None)
    web.answer("user", "not_found")
    assert forum.account("99") is None


def test_a_lock_is_checked_in_the_plugins_answer(web, forum):
    web.answer("lock", "thread", "POST", thread=ROW | {"closed": True})
    forum.set_locked(THREAD.id, True)
    assert web.written() == [{"tid": str(ROW["tid"]), "locked": "1"}]
    web.answer("lock", "thread", "POST")
    with pytest.raises(Rejected, match="did not change"):
        forum.set_locked(THREAD.id, True)


def test_an_attachment_comes_only_from_the_plugin(web, forum):
    url, file = f"{HOME}/misc.php?action=forum_bridge&call=attachment&aid=7", Attachment("7", "map.png", "")
    web.mock.get(url, body=b"file")
    assert forum.attachment(file, 10) == b"file"
    web.mock.replace("GET", url, status=302, headers={"Location": "/member.php"})
    web.mock.get(f"{HOME}/member.php", body=b"log in")
    assert forum.attachment(file, 10) is None
