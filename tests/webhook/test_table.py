"""The table page shows what the thread shows, as text, and nothing else."""

from itertools import count
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from forum_bridge.bridge import Service
from tests.bridge.board import STATS, Board, playing
from webhook import cpu_limit, create_app

FIGHT = "seize by force vs Dremmer, pick control, little harm, terrible harm"


def get(board, path):
    return create_app(Service(board.deps)).test_client().get(path)


def address(board):
    return f"/table/{board.game().page}"


def read(board, query=""):
    answer = get(board, address(board) + query)
    assert answer.status_code == 200
    return BeautifulSoup(answer.text, "lxml")


def words(page, selector):
    return " ".join(page.select_one(selector).text.split())


def test_what_waits_comes_first_with_a_line_that_closes_it():
    board = playing()
    board.post("ana", "seize by force vs Dremmer", dice=(3, 3))
    page = read(board)
    assert words(page, "main section").startswith("Waiting for ana to pick 2 for Keeler Keeler Harm 6 of 6")
    assert "Waiting for ana to pick 2 for Keeler" in words(page, "#waiting")
    assert words(page, "#waiting time").endswith(" UTC")
    assert not board.say("ana", page.select_one("#waiting code").text).refused
    assert "Nobody is being waited on" in words(read(board), "#glance")


def test_a_clock_has_segments_and_words():
    board = playing()
    board.post("mc", "harm Keeler 2 ap", "give Keeler hold 2")
    sheet = read(board).select_one('[data-character="Keeler"]')
    assert (len(sheet.select(".left")), len(sheet.select(".lost"))) == (4, 2)
    assert all(part in sheet.text for part in ("4 of 6 left", "shotgun 3-harm", "hold 2"))


def test_a_game_with_harm_off_has_no_clock():
    board = playing()
    assert not board.post("mc", "set harm off").refused
    page = read(board)
    assert not page.select('[data-character="Keeler"] .left')
    assert "Harm" not in words(page, "#glance") + words(page, '[data-character="Keeler"]')


def conflict(ana_dice, ana_picks, ben_dice, ben_picks):
    """The page at each step. Both games take the same time, so that only the secrets differ."""
    board = playing()
    assert not board.post("mc", "give Keeler +1choice").refused
    board.post("ana", "seize by force vs Bish", dice=ana_dice)
    pages = [get(board, address(board)).data]
    assert not board.pm("ana", f"pick {ana_picks}").refused
    pages.append(get(board, address(board)).data)
    assert "approve" in board.pm("ben", f"pick {ben_picks}", dice=ben_dice).to("mc")
    return [*pages, get(board, address(board)).data]


def test_the_page_is_the_same_whatever_the_sealed_dice_and_picks():
    one = conflict((6, 6), "1, 2, 3, 4", (1, 1), "4, 3, 2, 1")
    other = conflict((1, 2), "4, 3, 2, 1", (5, 6), "2, 1, 3, 4")
    assert one == other and len(set(one)) == 1
    page = BeautifulSoup(one[0], "lxml")
    assert words(page, "#waiting .ask").endswith("Keeler vs Bish: a sealed conflict is open")
    assert "seize" not in words(page, "#waiting") and "+1choice" in words(page, "#characters")


def test_the_page_is_the_same_whatever_a_hidden_npcs_numbers():
    def page(numbers):
        board = playing()
        assert not board.pm("mc", f"npc Lurker: {numbers}").refused
        board.post("ana", FIGHT, dice=(5, 5))
        return get(board, address(board)).text

    one = page("1-harm, 0-armor")
    assert one == page("5-harm ap, 3-armor, large gang, fights on")
    assert "Dremmer" in one and "Lurker" not in one


@pytest.mark.parametrize("name", ["<script>", "[/quote]@everyone"])
def test_a_name_shows_as_text(name):
    board = Board()
    board.start(players=())
    assert not board.post("ana", f'join as "[plain]{name}[/plain]": {STATS}').refused
    board.post("ana", "seize by force vs Dremmer, pick terrible harm, control, impress", dice=(5, 5))
    board.post("mc", f'harm "[plain]{name}[/plain]" 3')
    page = read(board)
    assert words(page, ".sheet h3") == name
    assert name in words(page, ".entries") and name in words(page, ".harm-chart")
    assert [script.get("src") for script in page.select("script")] == ["static/table.js"]


@pytest.mark.parametrize("path", [None, "", "x" * 32, "x" * 5000, "a/b", "%00", "caf%C3%A9", "static/none.css"])
def test_every_answer_is_guarded(path):
    board = playing()
    answer = get(board, address(board) if path is None else f"/table/{path}")
    assert answer.status_code == (200 if path is None else 404)
    policy = answer.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    names = ("Referrer-Policy", "X-Robots-Tag", "X-Content-Type-Options", "Cache-Control")
    assert [answer.headers[name] for name in names] == ["no-referrer", "noindex, nofollow", "nosniff", "no-store"]


def test_a_page_that_has_used_up_its_time_is_refused_until_it_has_more(monkeypatch):
    board, spent = playing(), count(0, 3)  # each visit takes 3 seconds
    monkeypatch.setattr(cpu_limit, "time", SimpleNamespace(monotonic=board.deps.clock, thread_time=spent.__next__))
    client, first = create_app(Service(board.deps)).test_client(), address(board)
    assert [client.get(first).status_code for _ in range(3)] == [200, 200, 429]
    assert client.get(first).headers["Retry-After"] == "4"
    board.deps.clock.now += 4
    assert [client.get(first).status_code for _ in range(2)] == [200, 429]
    board.pm("mc", "set page new")
    assert client.get(address(board)).status_code == 200


def test_all_that_the_page_loads_is_beside_it():
    board = playing()
    page = read(board)
    assert not page.select("style, [style]")
    for part in page.select("link, [src]"):
        with get(board, f"/table/{part.get('href') or part['src']}") as answer:
            assert answer.status_code == 200


def test_the_log_is_paged_newest_first_and_links_to_posts():
    board = playing()
    for _ in range(25):
        board.post("ana", "roll +hard", dice=(3, 3))
    last = board.game().last_entry

    def numbers(query):
        return [int(entry["id"].removeprefix("entry-")) for entry in read(board, query).select(".entries li[id]")]

    assert numbers("") == numbers("?page=x") == numbers("?page=-1") == list(range(last, last - 20, -1))
    assert numbers("?page=2")[0] == last - 20 and numbers("?page=2") == numbers("?page=" + "9" * 30)
    page = read(board)
    assert page.select_one("[rel=next]")["href"] == "?page=2#log" and not page.select("[rel=prev]")
    posts = [post for post in board.forum.posts(board.thread) if post.id == board.last[1]]
    assert page.select_one(".entries a")["href"] == posts[0].url


def test_the_mc_can_turn_the_page_off_and_move_it():
    board = playing()
    first = address(board)
    assert not board.pm("mc", "set page new").refused
    second = address(board)
    assert (get(board, first).status_code, get(board, second).status_code) == (404, 200)
    assert not board.pm("mc", "set page off").refused
    assert get(board, second).status_code == 404


def test_a_whole_sheet_and_the_session_are_shown_as_text():
    board = playing()
    board.post("ana", FIGHT, dice=(3, 3))
    board.post("ana", "sheet: add rope, xp 10, Look: <b>tall</b>", "improve: a new move", "rename Snow")
    board.pm("mc", "end session")
    page = read(board)
    card = words(page, "[data-character=Snow]")
    assert all(part in card for part in ("rope", "improvement due", "Look: <b>tall</b>", "1) a new move"))
    assert "After session 1" in words(page, "header") and "who knows Snow better" in words(page, "#waiting")


def test_a_pick_sent_in_private_changes_nothing_public_until_the_thread_hears_of_it():
    board = playing()
    board.post("ana", "seize by force vs Dremmer", dice=(6, 5))

    def public():
        composed = read(board, "?character=Keeler&move=%231 pick 3 for Keeler&pick1=control&pick2=frighten")
        assert "pick #1 control, frighten" in composed.text
        return read(board), composed

    before = public()
    assert not board.pm("ana", "pick terrible harm").refused
    assert public() == before
    board.post("ana", "pick control")
    assert "to pick 1 more" in words(read(board), "#glance")


def test_a_bonus_at_a_glance_says_when_it_counts():
    board = playing()
    board.post("ben", "keep an eye out", dice=(6, 6))
    board.post("ben", "spend hold: order for Keeler")
    board.post("mc", "give Bish +1 ongoing on escape")
    page = read(board)
    assert "+1 ongoing when following orders" in words(page, '[data-glance="Keeler"]')
    assert "+1 ongoing on escape" in words(page, '[data-glance="Bish"]')


def test_a_sessions_end_offers_every_other_pc_both_ways():
    board = playing()
    board.post("cy", f"join as Marie: {STATS}")
    board.post("mc", "end session")
    lines = [each.text for each in read(board).select("#waiting li:first-child code")]
    assert lines == [f"[move]pick {each}[/move]" for each in ("Bish", "Marie", "Bish -1", "Marie -1", "nobody")]
