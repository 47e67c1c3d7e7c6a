"""Words that are not understood are asked about, and "yes" runs the reading once, as if from the original post."""

import pytest

from forum_bridge.scenes.script import Step
from tests.table import Seats, offered

UNCLEAR = "go aggro on Dremmer the moment he draws"


@pytest.fixture
def seats():
    seats = Seats()
    seats.post("mc", "npc Dremmer: 3-harm, 1-armor")
    return seats


def edit(seats, by, target, text, *dice):
    return seats.step(Step("", by, post=text, target=target, dice=dice))


def conflict_that_waits(seats):
    seats.post("ana", "seize the peaches by force vs Bish", 5, 4)
    seats.pm("ana", "pick 1, 2, 3")
    seats.pm("ben", "pick 4, 3, 2, 1", 3, 4)


@pytest.mark.parametrize("answer", ["yes", "Y", "ok", "Yes please!", "yes 1", "[move]yes[/move]"])
def test_yes_runs_the_reading_once(seats, answer):
    asked = seats.post("ana", UNCLEAR)
    assert offered(asked.to("ana")) == ["go aggro vs Dremmer"] and "“the moment he draws”" in asked.to("ana")
    assert (asked.public, seats.waiting) == ("", [])
    assert seats.pm("ana", answer, 4, 4).totals == [10]
    again = seats.pm("ana", answer)
    assert again.totals == [] and "no question open" in again.to("ana")


@pytest.mark.parametrize("answer", ["yes, but on Bish", "yes if he draws", "yes?", "yes 2"])
def test_anything_more_than_yes_is_no_yes(seats, answer):
    seats.post("ana", UNCLEAR)
    assert seats.pm("ana", answer).totals == []
    assert seats.pm("ana", "yes", 4, 4).totals == [10]


def test_a_second_reading_has_its_own_answer(seats):
    assert offered(seats.post("ana", "go aggro on Morie").to("ana")) == ["go aggro vs Marie", 'go aggro vs "Morie"']
    assert "go aggro on Morie" in seats.post("ana", "yes 2", 4, 4).public


def test_an_untagged_yes_in_the_thread_is_story(seats):
    seats.post("ana", UNCLEAR)
    said = seats.story("ana", "Yes.")
    assert said.played.posts == said.played.messages == []


def test_a_yes_that_was_written_with_the_command_is_no_answer(seats):
    assert seats.story("ana", f"[move]{UNCLEAR}[/move] [move]yes[/move]").totals == []
    assert seats.pm("ana", "yes", 4, 4).totals == [10]


def test_several_from_one_post_are_asked_in_turn(seats):
    first = seats.story("ana", f"[move]{UNCLEAR}[/move] [move]mark xp maybe[/move] [move]read a sitch lol[/move]")
    assert offered(first.to("ana")) == ["go aggro vs Dremmer"] and "2 more" in first.to("ana")
    assert offered(seats.pm("ana", "yes\nyes", 4, 4).to("ana")) == ["mark xp"]
    assert offered(seats.pm("ana", "no").to("ana")) == ["read a sitch"]
    assert seats.pm("ana", "yes", 3, 3).totals == [7]
    assert not seats.game.sheets["Keeler"].counters


@pytest.mark.parametrize(("later", "lapses"), [("mark xp", True), ("status", False), ("thanks", False)])
def test_only_a_later_change_of_the_writers_makes_it_lapse(seats, later, lapses):
    seats.post("ana", UNCLEAR)
    seats.post("ben", "mark xp")
    seats.pm("ana", later)
    assert seats.pm("ana", "yes", 4, 4).totals == ([] if lapses else [10])


def test_it_is_refused_if_the_rules_would_now_refuse_it(seats):
    seats.post("ana", UNCLEAR)
    seats.mc("out Dremmer")
    said = seats.pm("ana", "yes")
    assert said.totals == [] and "Out of the fight" in said.to("ana")


def test_it_keeps_the_entry_that_was_shown(seats):
    seats.post("ana", "act under fire", 4, 4)
    assert offered(seats.pm("mc", "undo last I think").to("mc"))[0] == "undo 1"
    seats.post("ben", "act under fire", 4, 4)
    assert seats.pm("mc", "yes").public.startswith("#1 Keeler")


@pytest.mark.parametrize("talk", ["looks good", "go ahead", "ok", "Keeler go ahead and give me a roll"])
def test_the_mcs_talk_approves_nothing(seats, talk):
    conflict_that_waits(seats)
    said = seats.pm("mc", talk)
    assert said.public == "" and seats.waiting == ["mc"]
    if offered(said.to("mc"))[0] != "approve 1":
        seats.pm("mc", "yes")
        assert "mc" in seats.waiting


def test_a_command_amid_talk_in_a_message_is_asked_about_but_not_amid_greetings(seats):
    conflict_that_waits(seats)
    assert offered(seats.pm("mc", "approve 1\nactually, wait a day").to("mc")) == ["approve 1"]
    assert seats.waiting == ["mc"]
    assert "suffers" in seats.pm("mc", "Hi!\napprove 1\nThanks, mc").public


def test_the_mc_can_answer_for_a_post_but_sees_nothing_of_a_message(seats):
    seats.post("ana", UNCLEAR)
    seats.pm("ben", "mark xp for my secret plan")
    queue = seats.mc("queue").to("mc")
    assert "as Keeler, yes" in queue and "secret plan" not in queue
    assert seats.pm("mc", "as Bish, yes").refused and seats.pm("cy", "as Keeler, yes").refused
    said = seats.pm("mc", "as Keeler, yes", 4, 4)
    assert said.totals == [10] and "The MC answered for you" in said.to("ana")


def test_its_writer_is_reminded_once(seats):
    seats.post("ana", UNCLEAR)
    assert offered(seats.wait(49).to("ana")) == ["go aggro vs Dremmer"]
    assert seats.wait(49).to("ana") == ""
    assert seats.pm("ana", "yes", 4, 4).totals == [10]


def test_no_question_names_an_unmet_npc(seats):
    seats.mc("npc Zebulon the Traitor: 4-harm")
    for text in ("go aggro on zebulo maybe", "I shoot the traitor", "seize vs Zebulo when he turns"):
        assert "zebulon" not in seats.post("ana", text).to("ana").lower()


def test_the_mc_is_never_told_to_join(seats):
    assert "join" not in seats.post("mc", "act under fire").to("mc").lower()
    assert offered(seats.post("mc", "that sounds like act under fire, Marie").to("mc")) == [
        "call Marie: act under fire"
    ]


def test_commands_for_everyone_are_done_whole_or_not_at_all(seats):
    seats.post("ana", "mark barter +2")
    assert seats.pm("mc", "everyone loses 1 barter").refused
    assert seats.game.sheets["Keeler"].counters == {"barter": 2}


@pytest.mark.parametrize("rival_has_picked", [False, True])
def test_nothing_is_tried_beyond_a_sealed_pick(seats, rival_has_picked):
    seats.post("cy", "single combat vs Keeler", 6, 6)
    if rival_has_picked:
        seats.pm("cy", "pick 1, 2")
    seats.pm("ana", "contest", 4, 3)
    assert "Keeler picks terrible harm" in seats.pm("ana", "pick 1; status; pick 2; yield").to("ana")


@pytest.mark.parametrize(
    "message",
    [
        "harm Bish 2\nactually harm Bish 1 instead",
        "harm Bish 2\nno",
        "harm Bish 2\nundo that if he ducked",
        "If Keeler takes 2 harm then:\nharm Bish 2",
    ],
)
def test_a_line_that_is_not_understood_holds_back_the_others(seats, message):
    assert offered(seats.pm("mc", message).to("mc"))[0] == "harm Bish 2"
    assert seats.game.sheets["Bish"].harm_left == seats.game.sheets["Bish"].harm_max


def test_a_line_may_name_what_an_earlier_line_makes(seats):
    seats.pm("mc", "npc Rolf: 2-harm, 0-armor\nRolf takes 2 harm\nclock Winter 1/6\nadvance Winter")
    assert seats.game.npcs["Rolf"].harm_taken == 2
    assert seats.game.clocks["Winter"].filled == 2


@pytest.mark.parametrize("talk", ["sorry, what does that mean?", "yes or no?", "status", "yes\nwait no, not that"])
def test_any_other_reply_repeats_the_open_question(seats, talk):
    seats.post("ana", UNCLEAR)
    said = seats.pm("ana", talk)
    assert said.totals == [] and "Still waiting" in said.to("ana")
    assert seats.pm("ana", "yes", 4, 4).totals == [10]


def test_no_with_more_words_drops_the_question(seats):
    seats.post("ana", UNCLEAR)
    assert "Dropped" in seats.pm("ana", "No, I meant read a sitch").to("ana")
    assert seats.pm("ana", "yes").totals == []


def test_the_writer_is_told_of_a_question_that_lapses_unretyped(seats):
    seats.story("ana", f"Teh door opens. [move]{UNCLEAR}[/move]")
    assert "has lapsed" in edit(seats, "ana", -1, f"The door opens. [move]{UNCLEAR}[/move]").to("ana")
    seats.post("ana", UNCLEAR)
    seats.post("ana", "act under fire blorp")
    assert "has lapsed" in seats.pm("ana", "yes", 4, 4).to("ana")


@pytest.mark.parametrize("joint", ["\n", "; "])
@pytest.mark.parametrize("lines", [("harm Bish 2 ap", "undo last"), ("end session", "as Keeler, pick Bish")])
def test_a_command_may_build_on_an_entry_from_the_same_message(seats, joint, lines):
    assert "Not run" not in seats.pm("mc", joint.join(lines)).to("mc")
    assert seats.game.sheets["Bish"].harm_left == seats.game.sheets["Bish"].harm_max


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_an_edit_to_a_post_with_an_old_answer_does_not_answer_a_later_question(seats, answer):
    seats.post("ana", UNCLEAR)
    seats.post("ana", answer, 4, 4)
    seats.post("ana", "read a sitch the moment he draws")
    edited = edit(seats, "ana", -2, f"She nods. [move]{answer}[/move]")
    assert (edited.totals, edited.to("ana")) == ([], "")
    assert len(seats.pm("ana", "yes", 4, 4).totals) == 1
