"""A database that commit 7b6310e left in mid-play is played to the end, on the forum as it then stood.

The service stopped with one reply unsent and one post unhandled. The custom move's file is not loaded here.
"""

import pytest

from forum_bridge.bridge import archive_now
from forum_bridge.store import log
from tests.bridge.board import tags
from tests.store.frozen import THREAD, frozen_board


@pytest.fixture
def board(tmp_path):
    return frozen_board("mid-play-7b6310e", tmp_path)


def test_it_opens_whole_from_its_snapshot_and_from_its_first_event(board):
    with board.store.read() as tx:
        head = log.load(tx, 1)
        assert head == log.load(tx, 1, from_snapshot=False)
    game = head.game
    assert (head.snapshot_seq, head.seq, game.last_entry, game.settings.remind_hours) == (103, 118, 16, 24)
    assert game.sheets["Keeler"].counters == {"xp": 2, "barter": 3}
    assert (game.sheets["Marie"].hx, game.sheets["Marie"].highlights) == ({"Bish": 2}, ("hard",))
    assert (game.sheets["Vega"].status, game.sheets["Vega"].harm_left) == ("untenable", 0)
    assert (game.npcs["Dremmer"].harm_taken, game.npcs["Ghost"].known) == (3, None)
    assert [(each.holder, each.on, each.aside) for each in game.effects.values()] == [
        ("Marie", "hold", None),
        ("Marie", "hold", None),
        ("Keeler", "inflict", None),
        ("Rook", "fire", None),
        ("Bish", "roll", None),
        ("Marie", "roll", 15),
        ("Keeler", "picks", 16),
    ]
    waiting = [(each.entry, each.kind, each.character) for each in game.questions.values()]
    assert waiting == [(8, "untenable", "Vega"), (15, "picks", "Marie"), (16, "invite", "Bish")]


def test_the_unsent_reply_and_the_unhandled_post_each_go_once(board):
    heard = board.wait(60)
    assert len(heard.replies) == 2 and not heard.rolls
    assert "Rook marks xp, 1 in all" in heard.public and "Rook's barter: 0 → 2" in heard.public
    assert board.wait(60).nothing


def test_an_edited_post_remembers_which_tags_ran(board):
    board.wait(60)
    board.edit(tags("mark xp", "mark xp", "mark barter +3", "mark luck +1"), (THREAD, "14"))
    assert board.game().sheets["Keeler"].counters == {"xp": 2, "barter": 3, "luck": 1}


def test_it_is_played_to_the_end(board):
    board.wait(60)
    board.post("cy", "spend hold: -1harm for Bish vs Keeler")
    sealed = board.pm("ben", "pick little harm, terrible harm, control, frighten")
    assert not sealed.public and "Keeler, seize" not in sealed.to("ben")
    assert "dice 1 + 5, hard +2, ongoing +1 = 9" in sealed.to("mc")  # from the stored seed
    revealed = board.pm("mc", "approve 16").public
    assert "dice 3 + 3, hard +2 = 8, weak hit, with +1choice. Picks control, terrible harm and little harm" in revealed
    assert "− little harm 1 + Marie's hold 1 − Marie's hold 1). Harm 4 of 6 left" in revealed
    assert "Keeler has the peaches" in revealed
    assert "Everyone saw Marie do it" in board.post("cy", "pick #15 crush them, make cover for Rook").public
    assert "(shotgun 3 − armor 2 + terrible harm 1)" in board.post("dee", "fire overwatch vs Ghost").public
    board.post("eli", "pick #8 weird")
    board.post("mc", "undo 1")  # an entry from before the snapshot
    board.post("mc", "end battle")

    game = board.game()
    harm_left = {name: sheet.harm_left for name, sheet in game.sheets.items()}
    assert harm_left == {"Keeler": 4, "Bish": 4, "Marie": 6, "Rook": 6, "Vega": 1}
    assert {name: npc.harm_taken for name, npc in game.npcs.items()} == {"Dremmer": 0, "Raiders": 1, "Ghost": 2}
    assert (game.sheets["Vega"].status, game.sheets["Vega"].stats["weird"]) == ("active", 1)
    assert game.sheets["Keeler"].counters == {"xp": 2, "barter": 3}
    assert [(each.holder, each.reason) for each in game.effects.values()] == [("Bish", "ongoing")]
    assert not game.entries and not game.questions

    summary = board.pm("mc", f"archive {board.url(THREAD)}").public
    assert "47fc0d85491b406e4a2ead0ece8877ad483ef4ce407fdc1ba4db60334fb6dcf2" in summary  # the seed
    assert "(12): 77d92f1af2656e2807216e55933c0d402508704fdc6e1d48d7c926b367469cd3" in summary  # and its rolls' digest


def test_its_archive_marks_no_tag_that_ran_and_puts_a_result_under_the_old_post(board):
    board.wait()
    board.pm("ben", "yield")
    archive = archive_now.snapshot(board.forum, board.store, THREAD.id, "move")
    assert [post.id for post in archive.posts if post.unplayed_tags or post.tag_changed] == []
    assert [outcome.post_id for outcome in archive.game.outcomes if outcome.entries == [16]] == ["51", "51"]


def test_it_can_use_calls_offers_late_help_and_the_notebook(board):
    board.wait()
    board.pm("ben", "yield")
    assert not board.pm("mc", "clock Dawn 1/4\nnote Dremmer: limps\ncall Marie: go aggro on Dremmer").refused
    assert "miss" in board.post("cy", "go aggro on Dremmer", dice=(2, 2)).public
    assert "suck it up" in board.post("ana", "help Marie on her last roll", dice=(6, 6)).public
    assert "cave" in board.pm("mc", "Dremmer caves").public
    assert not board.post("cy", "mark 5 xp", "improve: +1 hard").refused
    assert "limps" in board.pm("mc", "npcs").to("mc")


def test_it_can_use_the_campaign_commands_and_keeps_hx_by_hand_until_told(board):
    assert "Hx" not in board.pm("mc", "harm Keeler 3 from Marie").public
    board.pm("mc", "set hx auto")
    assert "Keeler's Hx with Marie" in board.pm("mc", "harm Keeler 3 ap from Marie").public
    assert "That makes hard and cool" in board.pm("mc", "highlight cool for Marie").public
    for command in ("as Vega, rename Lyra", "sheet Keeler: add rope", "end session", "start session"):
        assert not board.pm("mc", command).refused, command
    with board.store.read() as tx:
        assert log.load(tx, 1).game == log.load(tx, 1, from_snapshot=False).game
