"""What the MyBB plugin's API refuses, over plain HTTP on a running forum."""

import os
import re
import time
import uuid

import pytest
import requests

pytestmark = pytest.mark.mybb

NO_SUCH_ID = 2_000_000_000
READS = ["me", "user", "thread", "changes", "posts", "messages", "attachment"]
WRITES = ["post", "message", "lock"]


def setting(name):
    return os.environ[f"LIVE_MYBB_{name}"]


def api(call, key=None, cookies=None, **values):
    address = f"{setting('URL')}/misc.php?action=forum_bridge&call={call}"
    options = {"headers": {"X-Forum-Bridge-Key": setting("KEY") if key is None else key}, "cookies": cookies}
    if call in WRITES:
        return requests.post(address, values, timeout=60, **options)
    return requests.get(address, values, timeout=60, **options)


def refusal(reply):
    return reply.status_code, reply.json()["error"]["code"]


def uid(name):
    return api("user", name=name).json()["user"]["uid"]


def unique():
    return f"Words {uuid.uuid4().hex}"


class Member:
    """Someone who fills in the forum's own forms."""

    def __init__(self, name):
        self.session = requests.Session()
        self.submit("member.php", action="do_login", username=name, password=setting("PASSWORD"))
        assert "mybbuser" in self.session.cookies

    def get(self, path):
        return self.session.get(f"{setting('URL')}/{path}", timeout=60)

    def submit(self, path, files=None, **fields):
        key = re.search(r'my_post_key = "(\w+)"', self.get("index.php").text)[1]
        return self.session.post(f"{setting('URL')}/{path}", {"my_post_key": key, **fields}, files=files, timeout=60)

    def start(self, forum):
        """A thread with one post, which has a file: their tid, pid and aid."""
        page = self.submit(
            f"newthread.php?fid={setting(forum)}",
            files={"attachments[]": ("map.txt", b"north", "text/plain")},
            action="do_newthread",
            submit="Post Thread",
            subject="Plugin check",
            message=unique(),
            posthash=uuid.uuid4().hex,
        )
        tid = int(re.search(r"showthread\.php\?tid=(\d+)", page.url + page.text)[1])
        page = self.get(f"showthread.php?tid={tid}").text
        return tid, int(re.search(r'id="pid_(\d+)"', page)[1]), int(re.search(r"attachment\.php\?aid=(\d+)", page)[1])

    def write(self, to, **fields):
        text = unique()
        self.submit("private.php", action="do_send", to=to, subject=text, message=text, **fields)
        return text


@pytest.fixture(scope="module")
def cy():
    return Member("cy")


@pytest.fixture(scope="module")
def mod():
    return Member("mod")


@pytest.mark.parametrize("call", READS + WRITES)
def test_every_call_needs_the_whole_secret(call):
    for key in ("", "wrong", setting("KEY")[:-1], setting("KEY") + "0"):
        assert refusal(api(call, key=key)) == (401, "wrong_key")


def test_a_moderators_cookie_opens_nothing(mod):
    tid, _, _ = mod.start("HIDDEN")
    cookies = mod.session.cookies
    assert refusal(api("me", key="", cookies=cookies)) == (401, "wrong_key")
    assert api("me", cookies=cookies).json()["user"]["name"] == "referee"
    assert refusal(api("thread", cookies=cookies, tid=tid)) == (404, "not_found")


def test_it_writes_only_as_the_referee_and_never_merges(cy):
    tid, _, _ = cy.start("GAMES")
    posts = [api("post", tid=tid, message=unique(), uid=uid("mod"), username="mod").json()["post"] for _ in range(2)]
    assert [post["name"] for post in posts] == ["referee", "referee"]
    assert api("posts", tid=tid, after=0).json()["posts"][1:] == posts
    sent = api("message", to=uid("mod"), subject="Plugin check", message=unique(), fromid=uid("cy")).json()["message"]
    assert (sent["from"]["name"], [user["name"] for user in sent["to"]]) == ("referee", ["mod"])


def test_a_hidden_forum_looks_like_nothing_at_all(cy):
    now = api("me").json()["now"]
    tid, pid, aid = cy.start("HIDDEN")
    seen, _, seen_file = cy.start("GAMES")
    missing = api("thread", tid=NO_SUCH_ID)
    assert refusal(missing) == (404, "not_found")
    for reply in (
        api("thread", tid=tid),
        api("thread", pid=pid),
        api("posts", tid=tid),
        api("attachment", aid=aid),
        api("post", tid=tid, message=unique()),
        api("lock", tid=tid, locked=1),
    ):
        assert (reply.status_code, reply.text) == (404, missing.text)
    assert {tid, seen} & {thread["tid"] for thread in api("changes", since=now).json()["threads"]} == {seen}
    assert int(setting("HIDDEN")) not in [forum["fid"] for forum in api("me").json()["rights"]["forums"]]
    assert api("attachment", aid=seen_file).content == b"north"


@pytest.mark.parametrize("action", ["softdeletethread", "unapprovethread"])
def test_a_thread_that_a_moderator_took_down_is_gone(cy, mod, action):
    tid, _, aid = cy.start("GAMES")
    mod.submit("moderation.php", action=action, tid=tid)
    for reply in (api("posts", tid=tid), api("attachment", aid=aid), api("post", tid=tid, message=unique())):
        assert refusal(reply) == (404, "not_found")


def test_polling_finds_a_late_approval(cy, mod):
    tid, _, _ = cy.start("GAMES")
    mod.submit("moderation.php", action="unapprovethread", tid=tid)
    since = api("me").json()["now"] + 1
    while api("me").json()["now"] < since:
        time.sleep(0.2)
    mod.submit("moderation.php", action="approvethread", tid=tid)
    assert tid in [thread["tid"] for thread in api("changes", since=since).json()["threads"]]


def test_polling_finds_a_double_post_that_was_merged(cy):
    tid, _, _ = cy.start("GAMES")
    since = api("me").json()["now"] + 1
    while api("me").json()["now"] < since:
        time.sleep(0.2)
    assert tid not in [thread["tid"] for thread in api("changes", since=since).json()["threads"]]
    cy.submit(f"newreply.php?tid={tid}", action="do_newreply", message=unique())
    assert api("posts", tid=tid).json()["total"] == 1
    assert tid in [thread["tid"] for thread in api("changes", since=since).json()["threads"]]


def test_a_subscriber_reads_brackets_and_no_markup_comes_alive(cy):
    """A notice by private message has the same excerpt as one by e-mail."""
    tid, _, _ = cy.start("GAMES")
    cy.submit("usercp.php", action="do_addsubscription", tid=tid, notification=2)
    time.sleep(1.1)
    cy.get("index.php")  # MyBB tells only those who have been here since the last post
    api("post", tid=tid, message="&#91;move&#93;end&#91;/move&#93; &#91;b&#93;Rook&#91;/b&#93;")
    pmid = max(map(int, re.findall(r"action=read&amp;pmid=(\d+)", cy.get("private.php").text)))
    page = cy.get(f"private.php?action=read&pmid={pmid}").content.decode()
    assert ">end</span> [\u2060b]Rook[\u2060/b]" in page


def test_locks_hold_where_the_referee_is_no_moderator(cy, mod):
    tid, _, _ = cy.start("ATTIC")
    assert refusal(api("lock", tid=tid, locked=1)) == (403, "forbidden")
    assert api("post", tid=tid, message=unique()).status_code == 200
    mod.submit("moderation.php", action="openclosethread", tid=tid)
    assert refusal(api("post", tid=tid, message=unique())) == (403, "forbidden")
    assert refusal(api("lock", tid=tid, locked=0)) == (403, "forbidden")
    after = api("posts", tid=tid).json()
    assert (after["thread"]["closed"], after["total"]) == (True, 2)


def test_it_locks_and_unlocks_where_it_may(cy):
    tid, _, _ = cy.start("GAMES")
    closed = [api("lock", tid=tid, locked=locked).json()["thread"]["closed"] for locked in (1, 1, 0)]
    assert closed == [True, True, False]


def test_only_the_referees_own_mailbox_is_read(cy, mod):
    now = api("me").json()["now"]
    private = cy.write("mod")
    assert private in mod.get("private.php").text
    shared = mod.write("referee", bcc="cy")
    for narrowed in ({}, {"uid": uid("cy")}, {"uid": uid("mod")}):
        assert private not in api("messages", since=now, **narrowed).text
    messages = api("messages", since=now, uid=uid("mod")).json()["messages"]
    (found,) = [message for message in messages if message["message"] == shared]
    assert [user["name"] for user in found["to"]] == ["referee"]


def test_a_write_needs_post():
    address = f"{setting('URL')}/misc.php?action=forum_bridge&call=lock&tid=1&locked=1"
    reply = requests.get(address, headers={"X-Forum-Bridge-Key": setting("KEY")}, timeout=60)
    assert refusal(reply) == (400, "invalid")


@pytest.mark.parametrize("tid", ["", "1 OR 1=1", "-1", "1.5", "9" * 30])
def test_an_id_is_a_whole_number(tid):
    assert refusal(api("posts", tid=tid)) == (400, "invalid")
