"""No silence: untagged answers, bodies that are only clauses, and dead tags. And no reply to story."""

import pytest

from tests.bridge.board import Board, playing, tags
from tests.table import Seats, offered


def picked(said):
    return [option for each in said.played.as_json()["picks"] for option in each["options"]]


def asked_for_two_picks():
    seats = Seats()
    seats.post("ana", "seize by force vs Dremmer", 3, 3)
    return seats


@pytest.mark.parametrize(
    "post",
    [
        "I pick control and little harm",
        "control, little harm",
        "Control & little harm.",
        "3 and 2",
        "- pick control, little harm",
        "[X] pick control, little harm",
        "OOC: pick control, little harm",
        "(OOC: control and little harm)",
        "[OOC: I choose control, little harm]",
        "OOC: I will take definite control, and suffer little harm.",
        "She grits her teeth.\n\n[b]Picks:[/b] control, little harm",
        "ok, I'll go with control and little harm please",
        "Ooc control and little harm pls",
        "You take definite control.\nYou suffer little harm.",
        "My choices are control and little harm",
        "1. control\n2. little harm",
        "[list][*]control[*]little harm[/list]",
        "Story.\n" * 200 + "control, little harm",
    ],
    ids=lambda post: post[-40:],
)
def test_a_line_that_is_only_an_answer_counts(post):
    seats = asked_for_two_picks()
    assert picked(seats.story("ana", post))[-2:] == ["control", "little harm"]
    assert seats.waiting == []


@pytest.mark.parametrize(
    "post",
    [
        "Dremmer takes control.",
        "She takes control.",
        "You take control.",
        "You take control of Dremmer.",
        "You take control of it.",
        "You suffer for it.",
        "You and your control.",
        "Frighten you.",
        "You take control of the wheel while I reload.",
        "Control was never her strong suit.",
        '"Control."',
        "Control!",
        "OOC: should I pick control?",
        "OOC: control sounds good but let me think",
        "I pick up the gun and take control of the room.",
        "Pick a god and pray, Dremmer.",
        "Pick up the gun, and take control of the room.",
        "She chooses to frighten the children.",
        "The harm.",
        "[quote]control, little harm[/quote]",
        "[move along, nothing to see]",
        "[movie]Mad Max[/movie]",
        "Move: that is all she can think.",
    ],
)
def test_story_gets_no_reply(post):
    played = asked_for_two_picks().story("ana", post).played
    assert played.posts == played.messages == played.events == []


@pytest.mark.parametrize("post", ["- control\n- little harm", "• Control\n• Little harm"])
def test_bulleted_picks_are_one_ranking(post):
    seats = Seats()
    seats.post("ana", "seize by force vs Marie", 3, 3)
    assert "control, little harm" in seats.story("cy", post).to("cy").replace(" and ", ", ")


@pytest.mark.parametrize(
    ("post", "counts"), [("Fight on!", True), ('"Fight on!"', False), ("Stop!", False), ("Stop, you.", False)]
)
def test_an_ending_may_be_exclaimed(post, counts):
    seats = Seats()
    seats.post("ana", "single combat vs Dremmer, pick little harm", 4, 4)
    seats.story("ana", post)
    assert ("ana" not in seats.waiting) == counts


def test_dying_and_yielding_need_a_tag_or_pick():
    seats = Seats()
    seats.post("ana", "seize by force vs Marie")
    assert not seats.story("cy", "Yield.").played.messages
    assert offered(seats.story("cy", "OOC: I yield").to("cy")) == ["yield #1"]
    seats.mc("harm Bish 9 ap")
    for line in ("Die.", "I choose to die."):
        assert offered(seats.story("ben", line).to("ben")) == ["pick #2 die"]
    assert seats.game.sheets["Bish"].status == "untenable" and "cy" in seats.waiting
    seats.story("ben", "I pick die")
    assert seats.game.sheets["Bish"].status == "dead"


def test_editing_old_story_answers_no_later_question():
    board = playing()
    board.say("ana", "Control.\nShe had none.")
    old = board.last
    board.post("ana", "seize by force vs Dremmer", dice=(1, 1))
    assert board.edit("Control.\nShe had none at all.", old).nothing
    assert board.say("ana", "Control.").public
    assert board.edit("She decides.\nControl.").nothing
    assert "Control" in board.edit("She decides.\nFrighten.").to("mc")


@pytest.mark.parametrize(
    ("body", "enemy", "weapon"),
    [
        ("vs Dremmer", "Dremmer", "shotgun"),
        ("against Dremmer with my knife", "Dremmer", "knife"),
        ("vs Tum Tum, pick control", "Tum Tum", "shotgun"),
        ("With a roar, she goes for Dremmer.", None, "shotgun"),
        ("Against all odds.", None, "shotgun"),
        ("Dremmer!", None, "shotgun"),
    ],
)
def test_a_body_counts_only_if_it_is_all_clauses(body, enemy, weapon):
    seats = Seats()
    seats.post("mc", "npc Dremmer: 1-armor")
    (roll,) = seats.story("ana", f"[move=seize by force]{body}[/move]").played.as_json()["rolls"]
    assert (roll["enemy"], roll["weapon"]) == (enemy, weapon)


def test_a_slip_in_such_a_body_can_be_mended_but_not_rolled_again():
    board = playing()
    assert board.say("ana", "[move=go aggro]vs Dremer[/move]").refused
    assert board.edit("[move=go aggro]vs Dremmer[/move]").rolls == [2]
    assert not board.edit("[move=go aggro]vs Bish[/move]").rolls


@pytest.mark.parametrize(
    ("post", "cause"),
    [
        ('"[S]tay out". [move]act under fire[/move]', "[s] before it is never closed"),
        ("[nove]act under fire[/nove]", "not between [move] and [/move]"),
        ("She runs. act under fire[/move]", "no [move] shows where it starts"),
    ],
)
def test_a_dead_tag_is_explained_once_and_runs_when_mended(post, cause):
    board = playing()
    heard = board.say("ana", post)
    assert cause in heard.to("ana") and offered(heard.to("ana"))[-1] == "act under fire" and not heard.rolls
    assert board.edit(f"More story.\n{post}").nothing
    assert board.edit(tags("act under fire")).rolls == [2]


@pytest.mark.parametrize("webhooks", [True, False])
def test_a_misspelt_tag_starts_a_game(webhooks):
    board = Board(webhooks=webhooks)
    thread = board.new_thread(text="[mvoe]start game Dust[/mvoe]")
    board.wait()
    assert board.game(thread).name == "Dust"


@pytest.mark.parametrize("story", ["He asks how she slept.\n\nTerrible.", "Chapter\n\n2", "She counts.\n\n1, 2, 3"])
def test_numbers_or_part_of_an_option_amid_story_are_asked_about(story):
    seats = Seats()
    seats.post("mc", "npc Dremmer: 3-harm, 1-armor")
    seats.post("ana", "seize by force vs Dremmer", 6, 6)
    said = seats.story("ana", story)
    assert said.public == "" and offered(said.to("ana"))[0].startswith("pick #1")


def test_a_name_that_the_thread_has_not_seen_is_announced_whether_or_not_it_is_an_npc():
    seats = Seats()
    seats.pm("mc", "npc Rolf: 3-harm")
    assert "Rolf is a new name" in seats.post("ana", "go aggro on Rolf", 1, 1).public
    assert "Tum is a new name" in seats.post("ben", "go aggro on Tum", 1, 1).public
    assert "new name" not in seats.post("cy", "go aggro on Rolf", 1, 1).public
