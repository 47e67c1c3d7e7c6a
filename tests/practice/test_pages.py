"""The practice forum's pages, with the real service running behind them."""

import copy
import html
import re
import shutil
import time
from dataclasses import replace
from itertools import count

import pytest

import webhook
from forum_bridge import practice
from forum_bridge.archive.verify import verify
from forum_bridge.bridge import Dependencies, Service, archive_now
from forum_bridge.practice import opening
from forum_bridge.practice.board import Board
from forum_bridge.rules import dice
from forum_bridge.store import Store, log
from tests.live.process import eventually

THREAD, MESSAGES = "/threads/1/", "/messages/"
FIGHT = "[move]seize the peaches by force vs Bish[/move]"


class Visitor:
    def __init__(self, board):
        self.board, self.client = board, practice.create_app(board).test_client()

    def read(self, who, path=THREAD):
        response = self.client.get(f"{path}?as={who}", follow_redirects=True)
        assert response.status_code == 200
        return response.text

    def write(self, who, text, path=THREAD, once="", **options):
        """The page that follows, once the referee has answered."""
        response = self.client.post(f"{path}?as={who}", data={"text": text, "once": once}, **options)
        eventually(lambda: not self.board.referee_is_busy(), "the referee")
        return self.client.get(response.location, follow_redirects=True) if response.location else response

    def posts(self):
        return self.board.forum.posts(self.board.thread)

    def last_by(self, who):
        return [post for post in self.posts() if post.author.name == who][-1]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Playing the opening takes longer than most tests, so each test gets a copy of this board."""
    board = opening.open_board("http://localhost/", tmp_path_factory.mktemp("demo"))
    board.service.stop()
    board.service.deps.store.close()
    return board


@pytest.fixture
def visitor(original, tmp_path):
    deps, lock, post_ids = original.service.deps, original.forum._lock, original.forum._post_ids
    forum = copy.deepcopy(original.forum, {id(lock): lock, id(post_ids): count(1000)})  # neither can be copied
    store = Store(str(shutil.copy(deps.store.path, tmp_path)))
    config = replace(deps.config, archives=tmp_path / "archives")
    board = Board(Service(Dependencies(store, forum, config, clock=deps.clock)), forum, original.thread)
    board.service.start()
    yield Visitor(board)
    board.service.stop()
    store.close()


def part(page, element_id, end):
    return page.partition(f'id="{element_id}"')[2].partition(end)[0]


def suggested(page):
    """Each suggested line, and its box."""
    return {html.unescape(line): box for line, box in re.findall(r'data-line="([^"]*)" data-box="(\w+)"', page)}


def test_the_opening_has_one_exchange_resolved_and_a_pick_open_in_the_recent_past(visitor):
    game = visitor.board.game()
    assert (game.sheets["Bish"].harm_left, game.npcs["Dremmer"].harm_taken) == (5, 1)
    assert [(question.kind, question.character) for question in game.questions.values()] == [("picks", "Keeler")]
    assert all(0 < time.time() - post.posted_at < 3 * 3600 for post in visitor.posts())
    assert "You, to pick 2 for Keeler" in visitor.client.get("/", follow_redirects=True).text


def test_after_the_opening_time_is_real_and_dice_come_from_a_fresh_seed(visitor, tmp_path):
    before = time.time()
    visitor.write("ben", "[move]roll 2d1000[/move]")
    seed_hash = visitor.board.game().threads["1"].seed_hash
    with visitor.board.service.deps.store.read() as tx:
        seed = log.seed(tx, seed_hash)
    assert f"{dice.die(seed, 3, 0, 1000)} + {dice.die(seed, 3, 1, 1000)}" in visitor.posts()[-1].text
    assert visitor.posts()[-1].posted_at >= before
    other = opening.open_board("http://localhost/", tmp_path / "other")
    assert other.game().threads["1"].seed_hash != seed_hash
    other.service.stop()
    other.service.deps.store.close()


def test_the_archive_of_the_demo_passes_verify(visitor):
    visitor.write("ana", "[move]pick 1, 2[/move] [move]roll 2d6[/move]")
    deps = visitor.board.service.deps
    archive_now.close_now(deps, "1")
    report = verify(archive_now.snapshot(deps.forum, deps.store, "1", "move"))
    assert (report.faults, report.checked) == ([], 3)


def test_a_post_is_answered_and_a_second_try_at_it_is_not_posted(visitor):
    page = visitor.write("ana", "[move]pick terrible harm, little harm[/move]", once="a").text
    assert "Rook suffers <strong>3</strong>" in page and "data-awaiting" not in page
    before, again = visitor.posts(), visitor.write("ana", "[move]pick terrible harm, little harm[/move]", once="a")
    assert (again.status_code, visitor.posts()) == (409, before)


@pytest.mark.parametrize("who", ["ana", "ben", "mc"])
def test_the_referee_accepts_every_starter_in_its_box(visitor, who):
    starters = suggested(part(visitor.read(who), "starters", "</form>"))
    assert len(starters) >= 4
    for line, box in reversed(starters.items()):
        replies = visitor.board.service.bridge.sender.sent
        visitor.write(who, line, THREAD if box == "thread" else MESSAGES)
        assert visitor.board.service.bridge.sender.sent > replies, line
    posts = visitor.posts() + visitor.board.messages(visitor.board.members[who])
    assert not [post.text for post in posts if "Not run" in post.text]


def test_a_move_suggested_in_private_fills_the_threads_box_and_a_sealed_pick_the_private_one(visitor):
    page = visitor.write("ben", "act under fire", MESSAGES).text
    assert suggested(part(page, "posts", "<form"))["[move]act under fire[/move]"] == "thread"
    visitor.write("ana", FIGHT)
    assert set(suggested(part(visitor.read("ben", MESSAGES), "posts", "<form")).values()) == {"conversation"}


def test_a_question_has_buttons_for_its_writer_alone_until_it_is_answered(visitor):
    def buttons(who):
        return re.findall(r'<button name="text" value="([^"]*)"', visitor.read(who))

    visitor.write("ben", "[move]seize by force vs Dremer[/move]")
    assert (buttons("ben")[0], buttons("ben")[-1], buttons("ana")) == ("yes", "no", [])
    visitor.write("ben", "yes", MESSAGES)
    assert buttons("ben") == [] and "seize by force vs Dremmer" in visitor.posts()[-1].text


def test_a_suggested_line_fills_the_box_without_a_script(visitor):
    link = re.findall(r'class="suggested" href="([^"#]*)', visitor.read("ana"))[-1]
    assert re.search(r">\[move\]pick #2 [^<]*</textarea>", visitor.client.get(html.unescape(link)).text)


def test_a_conversation_is_shown_only_to_its_member(visitor):
    post = visitor.board.messages(visitor.board.members["mc"])[1]
    assert "npc Rook" in visitor.read("mc", MESSAGES)
    assert "npc Rook" in visitor.read("mc", f"/posts/{post.id}/")
    assert visitor.client.get(f"/posts/{post.id}/?as=ana").status_code == 404
    assert "No messages yet" in visitor.read("ana", MESSAGES)


def test_messages_that_a_member_began_and_that_the_referee_began_are_on_one_page(visitor):
    visitor.write("ben", "help undo", MESSAGES)
    visitor.write("ana", FIGHT)
    page = part(visitor.read("ben", MESSAGES), "posts", "<form")
    assert page.index("help undo") < page.index("yield")


def test_a_game_with_no_harm_shows_none(visitor):
    assert "Harm" in part(visitor.read("ana"), "table", "</aside>")
    visitor.write("mc", "reject 2\nset harm off", MESSAGES)
    assert "Harm" not in part(visitor.read("ana"), "table", "</aside>")


def test_a_target_who_may_answer_is_waited_on(visitor):
    visitor.write("ana", "[move]pick 1, 2[/move] [move]go aggro on Bish +5[/move]")
    assert "You, to answer" in part(visitor.read("ben"), "first-wait", "</p>")
    assert "ben, to answer" in part(visitor.read("ana"), "table", "</ul>")


def test_a_message_counts_as_unread_until_its_own_member_opens_it(visitor):
    visitor.write("ana", FIGHT)
    visitor.read("ana", MESSAGES)
    assert '"count">1<' in part(visitor.read("ben"), "tab-messages", "</a>")
    assert "to act" in part(visitor.read("ben"), "seat-ben", "</a>")
    visitor.read("ben", MESSAGES)
    assert "count" not in part(visitor.read("ben"), "tab-messages", "</a>")


def test_a_replys_link_leads_to_the_post_that_it_answers_as_the_same_member(visitor):
    link = re.findall(r'<a href="([^"]*)">post</a>', visitor.read("ben"))[-1]
    assert visitor.client.get(link).location == f"{THREAD}?as=ben#post-{visitor.last_by('ana').id}"


def test_only_its_author_can_edit_or_delete_a_post(visitor):
    post = visitor.last_by("ana")
    for action in ("edit", "delete"):
        assert visitor.write("ben", "Mine now.", f"/posts/{post.id}/{action}").status_code == 403
    assert visitor.last_by("ana") == post
    page = visitor.write("ana", "She thinks\r\nbetter of it.", f"/posts/{post.id}/edit").text
    assert "She thinks<br/>better of it." in page
    assert "seize the handcart" in visitor.read("mc", MESSAGES)  # the MC is told what the tag said
    assert "better of it" not in visitor.write("ana", "", f"/posts/{post.id}/delete").text
    assert visitor.client.get(f"/posts/{post.id}/").status_code == 404


def test_peoples_text_stays_text(visitor):
    text = "<script>x</script> [img]https://example.com/a.png[/img] [color=red]r[/color] [plain][move]a[/move][/plain]"
    visitor.write("ben", text)
    body = part(visitor.read("ana"), f"post-{visitor.last_by('ben').id}", "</article>")
    assert "&lt;script&gt;x" in body
    assert not re.search(r"<script|<img| style=|data-line", body)
    page = visitor.write("ben", '[move]seize by force vs "<i>Tum</i> & [icode]0[/icode]"[/move]').text
    assert "&lt;i&gt;Tum" in page
    assert "<i>Tum" not in page + visitor.read("mc", MESSAGES)
    assert "&lt;/textarea&gt;" in visitor.client.get(THREAD, query_string={"line": "</textarea>"}).text


@pytest.mark.parametrize(
    ("text", "cause"), [(" \r\n", "Write something"), ("x" * 10_001, "at most 10,000")], ids=["empty", "long"]
)
def test_a_post_that_cannot_be_taken_comes_back_with_the_cause(visitor, text, cause):
    before, response = visitor.posts(), visitor.write("ana", text)
    assert (response.status_code, visitor.posts()) == (400, before)
    assert cause in response.text
    assert f">{text.strip()}</textarea>" in response.text


@pytest.mark.parametrize("path", ["/threads/9/", "/messages/x/", "/posts/0/", "/threads/1/?as=Referee", "/nowhere"])
def test_a_wrong_address_gets_a_page_with_a_way_back(visitor, path):
    response = visitor.client.get(path)
    assert response.status_code == 404
    assert "Back to the thread" in response.text


def table_link(visitor):
    return re.findall(r'id="tab-table" href="([^"?]*)', visitor.read("ana"))


def test_the_table_page_is_linked_while_it_is_on_and_keeps_its_own_policy(visitor):
    [path] = table_link(visitor)
    assert f'href="{path}?as=ana"' in part(visitor.read("ana"), "posts", "<form")
    shown, served = visitor.client.get(path), webhook.create_app(visitor.board.service).test_client().get(path)
    assert (shown.status_code, "Keeler" in shown.text) == (200, True)
    for header in ("Content-Security-Policy", "Referrer-Policy"):
        assert shown.headers[header] == served.headers[header]
    visitor.write("mc", "set page off", MESSAGES)
    assert (table_link(visitor), visitor.client.get(path).status_code) == ([], 404)


def test_only_loopback_names_and_the_forums_own_forms_are_answered(visitor):
    for host, status in [("127.0.0.1:8000", 200), ("forum.example", 403), ("localhost.example:8000", 403)]:
        assert visitor.client.get(THREAD, headers={"Host": host}).status_code == status
    before = visitor.posts()
    for headers in (
        {"Origin": "https://forum.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Referer": "http://localhost.example/"},
        {"Sec-Fetch-Site": "cross-site"},
    ):
        assert visitor.write("ana", "Hello.", headers=headers).status_code == 403
    assert visitor.posts() == before
    response = visitor.write("ana", "Hello.", headers={"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"})
    assert visitor.last_by("ana").text == "Hello."
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
