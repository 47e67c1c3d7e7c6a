from dataclasses import replace

import pytest

from tests.table import Seats, offered

ROOK = "join as Rook: cool +2, hard 0, hot +1, sharp +1, weird -1"


def latest(seats):
    return f"c{seats.game.last_change}"


@pytest.mark.parametrize(
    "command",
    [
        *("sheet: drop shotgun", "sheet: harm 3/8, cool +3, gang 2-harm small", "mark barter +3", "rename Snow"),
        *("highlight hard", "+2 hx with Bish", "sheet: harm 0"),
    ],
)
def test_a_player_takes_back_their_own_latest_change(command):
    seats = Seats()
    before = seats.game
    assert not seats.post("ana", command).refused
    assert "ana takes back “" in seats.pm("ana", "undo").public
    after = seats.game
    assert (after.sheets, after.npcs, after.former_names, after.questions) == (before.sheets, before.npcs, {}, {})
    assert after.last_entry == (command == "sheet: harm 0")


@pytest.mark.parametrize(
    "command",
    ["npc Rolf: 2-harm", "npc Dremmer: 5-armor", "clock Doom 2/6", "note Keeler: owes Rolf", "set approval all"],
)
def test_undoing_a_secret_is_secret_even_in_the_thread(command):
    seats = Seats()
    before = seats.game
    seats.mc(command)
    said = seats.post("mc", f"undo {latest(seats)}")
    assert not said.public and "Undone by the MC: “" in said.to("mc")
    assert seats.game == replace(before, last_change=before.last_change + 1)


def test_later_changes_to_the_same_sheet_stand():
    seats = Seats()
    seats.post("ana", "sheet: axe 3-harm, 2-armor")
    first = latest(seats)
    seats.post("ana", "sheet: club 2-harm, 3-armor")
    seats.mc(f"undo {first}")
    keeler = seats.game.sheets["Keeler"]
    assert ([weapon.name for weapon in keeler.weapons], keeler.armor) == (["shotgun", "knife", "club"], 3)
    seats.mc(f"undo {latest(seats)}")
    assert seats.game.sheets["Keeler"].armor == 1


def test_later_improvements_and_ticks_add_up_without_an_undone_one():
    seats = Seats()
    seats.post("ana", "mark xp +10")
    seats.post("ana", "improve: +1 cool")
    improvement = latest(seats)
    seats.post("ana", "improve: +1 cool")
    seats.mc("clock Doom 0/6\ntick Doom 2")
    tick = latest(seats)
    seats.mc(f"tick Doom\nundo {improvement}\nundo {tick}")
    keeler = seats.game.sheets["Keeler"]
    assert (keeler.stats["cool"], keeler.counters, len(keeler.improvements)) == (2, {"xp": 5}, 1)
    assert seats.game.clocks["Doom"].filled == 1


def test_a_player_cannot_undo_what_a_roll_or_a_purchase_leaned_on():
    seats = Seats()
    seats.post("ana", "sheet: cool +3")
    seats.post("ana", "act under fire", 3, 3)
    assert "#1" in seats.pm("ana", "undo").to("ana") and seats.game.sheets["Keeler"].stats["cool"] == 3
    seats.post("ben", "mark barter +3")
    seats.post("ben", "pay Marie 2 barter")
    seats.post("cy", "spend 1 barter")
    assert "depends on" in seats.pm("ben", "undo").to("ben")


def test_others_moves_and_the_mcs_secrets_do_not_stop_a_player():
    seats = Seats()
    seats.post("ana", "sheet: 2-armor")
    seats.post("ben", "act under fire", 3, 3)
    seats.mc("note Keeler: marked for death")
    assert not seats.pm("ana", "undo").refused and seats.game.sheets["Keeler"].armor == 1


def test_a_player_undoes_nothing_in_a_conflict_and_nothing_of_anothers():
    seats = Seats()
    seats.post("ben", "sheet: 2-armor")
    assert seats.pm("ana", f"undo {latest(seats)}").refused and seats.post("ana", "history").refused
    seats.post("ana", "seize vs Bish", 3, 3)
    assert "in a conflict" in seats.pm("ben", "undo").to("ben")


def test_a_join_is_undone_once_nothing_that_stands_speaks_of_them():
    seats = Seats()
    seats.post("dee", ROOK)
    join = latest(seats)
    seats.post("dee", "act under fire", 3, 3)
    assert "Rook has a part in #1" in seats.pm("mc", f"undo {join}").to("mc")
    seats.mc(f"undo 1\nundo {join}")
    assert "Rook" not in seats.game.sheets and seats.pm("mc", "redo 1").refused
    assert not seats.post("dee", ROOK).refused


def test_one_yes_undoes_a_join_and_all_that_names_them():
    seats = Seats()
    before = seats.game
    seats.post("dee", ROOK)
    join = latest(seats)
    for command in ("mark barter +3", "rename Crow", "pay Bish 2 barter", "sheet: harm 0"):
        assert not seats.post("dee", command).refused
    seats.mc("heal Crow 3\nharm Keeler 1 ap\nharm Bish 3 from Crow\nnote Crow: a spy")
    seats.post("dee", "seize vs Marie", 3, 3)
    asked = seats.pm("mc", f"undo {join}")
    assert not asked.public and "“pay Bish 2 barter”" in asked.to("mc") and "harm Keeler" not in asked.to("mc")
    assert "a spy" not in seats.mc("yes").public
    assert seats.game.sheets == before.sheets | {"Keeler": replace(before.sheets["Keeler"], harm_left=5)}
    assert not (seats.game.entries or seats.game.questions or seats.post("dee", ROOK).refused)


def test_undoing_a_join_lists_what_their_gang_did_and_leaves_the_session():
    seats = Seats()
    seats.post("dee", f"{ROOK}, gang 2-harm small")
    join = latest(seats)
    seats.mc("harm Rook 1\nstart session\nharm Rook's gang 3")
    asked = seats.pm("mc", f"undo {join}").to("mc")
    assert "Rook has a part in #3 (“harm Rook's gang”) and #1 (“harm Rook”)." in asked
    session = seats.game.session
    seats.mc("yes")
    assert "Rook" not in seats.game.sheets and seats.game.session == session
    assert not seats.post("mc", "end session").refused


def test_a_player_takes_back_their_highlight_for_another_until_that_one_moves():
    seats = Seats()
    seats.post("ben", "highlight hard for Keeler")
    assert not seats.pm("ben", "undo").refused and not seats.game.sheets["Keeler"].highlights
    seats.post("ben", "highlight cool for Keeler")
    seats.post("ana", "act under fire", 3, 3)
    assert "#1 has come since" in seats.pm("ben", "undo").to("ben")


def test_a_yes_undoes_no_more_than_was_listed():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer, pick control", 1, 1)
    assert offered(seats.pm("mc", "undo c4").to("mc")) == ["undo c4 with #1"]
    seats.post("ben", "seize vs Dremmer, pick control", 1, 1)
    assert not seats.pm("mc", "yes").public and "Dremmer" in seats.game.npcs
    seats.pm("mc", "undo c4")
    said = seats.mc("yes")
    assert "3-harm" not in said.public and "Dremmer" not in seats.game.npcs
    assert (seats.harm("Keeler"), seats.harm("Bish")) == (6, 6)


@pytest.mark.parametrize("words", ["undo last", "undo that"])
def test_a_players_yes_takes_back_only_the_change_that_was_shown(words):
    seats = Seats()
    seats.post("ana", "sheet: add rope")
    assert "add rope" in seats.pm("ana", words).to("ana")
    seats.mc(f"undo {latest(seats)}")
    assert seats.pm("ana", "yes").refused and "Keeler" in seats.game.sheets
    assert "join as Keeler" in seats.pm("ana", words).to("ana")
    assert not seats.pm("ana", "yes").refused and "Keeler" not in seats.game.sheets


def test_a_new_name_is_the_latest_thing_that_happened_to_its_bearer():
    seats = Seats()
    seats.post("ana", "rename Snow")
    assert offered(seats.pm("mc", "undo Snow").to("mc")) == [f"undo {latest(seats)}"]


def test_an_undone_death_does_not_say_that_life_is_untenable():
    seats = Seats()
    seats.mc("harm Keeler 9")
    seats.post("ana", "die")
    said = seats.mc("undo 1").public
    assert "Back in play: Keeler" in said and "untenable" not in said


def test_an_adjustment_tells_of_a_roll_over_only_when_there_is_one():
    seats = Seats()
    seats.post("ana", "seize vs Bish", 2, 2)
    seats.pm("ana", "pick terrible harm, control, frighten")
    seats.pm("ben", "pick frighten, control, terrible harm", 2, 2)
    assert "0 → +3" in seats.mc("approve").public
    assert "Keeler: +3 → +1." in seats.mc("adjust 1: Bish suffers 1").public
    said = seats.mc("adjust 1: Bish suffers 4").public
    assert "rolls over to +1" in said and "Bish marks xp: 0 → 1" in said


def test_an_entry_made_under_an_undone_name_can_still_be_undone():
    seats = Seats()
    seats.post("ana", "rename Snow")
    rename = latest(seats)
    seats.mc(f"harm Snow 2 ap\nundo {rename}\nadjust 1: Keeler suffers 3")
    assert seats.harm("Keeler") == 3
    seats.mc("undo 1")
    assert seats.harm("Keeler") == 6


def test_a_name_asks_where_the_latest_thing_is_not_the_latest_move():
    seats = Seats()
    seats.post("ana", "seize vs Dremmer, pick control", 1, 1)
    seats.mc("harm Keeler 1 ap\nharm Bish 1 ap")
    asked = seats.pm("mc", "undo Keeler").to("mc")
    assert asked.index("#2") < asked.index("#1") and seats.harm("Keeler") == 3
    assert "#2 MC · harm Keeler" in seats.pm("mc", "yes").public and seats.harm("Keeler") == 4
    seats.mc("undo Keeler")
    assert seats.harm("Keeler") == 6


def test_history_lists_both_kinds_for_the_mc_alone():
    seats = Seats()
    seats.mc("harm Keeler 1 ap\nclock Doom 1/4\nundo 1")
    seats.post("ben", "mark xp")
    said = seats.post("mc", "history")
    assert not said.public and not offered(said.to("mc"))
    lines = said.to("mc").splitlines()[1:4]
    assert [line.split(" · ")[0] for line in lines] == ["c7 ben", "c6 mc", "#1 MC"]
    assert lines[1].endswith("(secret)") and lines[2].endswith("(undone)")
    assert "Doom" not in seats.mc("history Keeler").to("mc")


def test_history_does_not_show_an_mc_who_is_a_side_that_the_other_has_answered():
    def history(answers):
        seats = Seats()
        seats.mc("add mc ana")
        seats.post("ana", "seize vs Bish", 3, 3)
        seats.mc("harm Marie 1")
        if answers:
            seats.pm("ben", "pick 1, 2, 3", 3, 3)
        return seats.pm("ana", "history").to("ana")

    assert history(answers=True) == history(answers=False)


def test_undoing_is_no_change_of_its_own():
    seats = Seats()
    seats.post("ana", "sheet: harm 0")
    handle = latest(seats)
    seats.mc(f"undo {handle}")
    assert (latest(seats), seats.waiting) == (handle, [])


def test_armor_follows_the_gear_that_is_left():
    seats = Seats()
    seats.post("ana", "sheet: shield (+1armor)")
    shield = latest(seats)
    seats.post("ana", "sheet: helmet (+1armor)")
    seats.mc(f"undo {shield}")
    assert seats.game.sheets["Keeler"].armor == 2
    seats.pm("ana", "undo")
    assert seats.game.sheets["Keeler"].armor == 1


def test_a_former_mc_or_a_former_player_has_no_say_in_what_they_did():
    seats = Seats()
    seats.mc("add mc ben")
    seats.pm("ben", "remove mc ben")
    seats.post("ana", "mark barter +3")
    seats.mc("hand Keeler to dee")
    before = seats.game
    assert seats.post("ben", "undo").refused and seats.post("ana", "undo").refused and seats.game == before


def test_the_undoing_of_a_shown_tick_keeps_a_clock_secret_that_is_hidden_now():
    seats = Seats()
    seats.mc("clock Doom 0/6\nshow clock\ntick")
    tick = latest(seats)
    said = seats.mc(f"hide clock\ntick Doom 4\nundo {tick}")
    assert "of 6" not in said.public and seats.game.clocks["Doom"].filled == 4


def test_the_mc_moves_a_dead_characters_barter():
    seats = Seats()
    seats.post("ana", "mark barter +3")
    seats.mc("harm Keeler 9")
    seats.post("ana", "pick die")
    seats.mc("as Keeler, pay Bish 2 barter\nas Keeler, spend 1 barter")
    assert (seats.game.sheets["Keeler"].counters, seats.game.sheets["Bish"].counters) == ({}, {"barter": 2})


@pytest.mark.parametrize(("change", "undo"), [(ROOK, "undo"), ("mark xp", "undo last")])
def test_a_player_is_asked_first_about_a_join_or_after_vague_words(change, undo):
    seats = Seats()
    before = seats.game.sheets
    seats.post("ana", change)
    assert "Shall I take it back?" in seats.pm("ana", undo).to("ana") and seats.game.sheets != before
    seats.pm("ana", "yes")
    assert seats.game.sheets == before


def test_a_new_rating_leaves_an_npcs_armor_and_size():
    seats = Seats()
    seats.mc("npc Raiders: 3-harm")
    raiders = seats.game.npcs["Raiders"]
    assert (raiders.weapon.harm, raiders.armor, raiders.size) == (3, 1, 1)
    seats.mc("npc Raiders: 0-armor, one person")
    assert seats.game.npcs["Raiders"] == replace(raiders, armor=0, size=0)


def test_an_undo_that_is_meant_for_an_answer_takes_back_no_older_change():
    seats = Seats()
    seats.post("ana", "mark xp")
    seats.post("ben", "go aggro on Keeler", 6, 6)
    seats.post("ana", "cave")
    assert seats.post("ana", "undo").refused and seats.game.sheets["Keeler"].counters == {"xp": 1}


def test_a_change_may_be_numbered_with_a_hash_after_the_word_change():
    seats = Seats()
    seats.post("ana", "mark xp +5")
    seats.post("ana", "improve: +1 cool")
    assert "“improve: +1 cool”" in seats.mc(f"undo change #{seats.game.last_change}").public


@pytest.mark.parametrize("thing", ["rope", "crowbar (2-harm)"])
@pytest.mark.parametrize("gifts", [2, 3])
def test_a_gift_that_was_passed_on_is_undone_with_the_later_gifts(thing, gifts):
    seats, name = Seats(), thing.split()[0]
    seats.post("ana", f"sheet: add {thing}")
    start, first = seats.game.sheets, seats.game.last_change + 1
    for by, taker in [("ana", "Bish"), ("ben", "Marie"), ("cy", "Bish")][:gifts]:
        seats.post(by, f"give {name} to {taker}")
    assert "passed on" in seats.pm("mc", f"undo c{first}").to("mc")
    seats.mc("yes")
    assert seats.game.sheets == start


def test_an_mc_is_never_asked_about_undoing_their_own_conflict():
    seats = Seats()
    seats.mc("add mc ana")
    seats.post("dee", ROOK)
    join = latest(seats)
    seats.post("ana", "seize vs Rook", 3, 3)
    for undo in ("undo", f"undo {join}"):
        told = seats.pm("ana", undo).to("ana")
        assert "only a player in it" in told and "Shall I" not in told
    seats.post("ana", "mark xp")
    assert "(ana). Shall I undo it?" in seats.pm("ana", "undo").to("ana")
    assert not seats.pm("ana", "yes").refused and not seats.game.sheets["Keeler"].counters


@pytest.mark.parametrize(
    ("first", "later", "cause"),
    [
        ("add mc ana", [("mc", "remove mc mc")], "no MC"),
        ("hand Bish to dee", [("mc", "add mc ana"), ("cy", "seize vs Bish")], "Bish is in a conflict"),
        ("as Bish, rename Crow", [("mc", "add mc ana"), ("ben", "rename Rook")], "another name since"),
    ],
)
def test_an_undo_is_refused_if_a_direct_command_could_not_make_that_change(first, later, cause):
    seats = Seats()
    seats.mc(first)
    change = latest(seats)
    for by, command in later:
        assert not seats.post(by, command, 3, 3).refused
    before = seats.game
    assert cause in seats.pm("ana", f"undo {change}").to("ana") and seats.game == before


def test_undoing_add_mc_cannot_leave_a_conflict_with_nobody_to_approve_it():
    seats = Seats()
    seats.mc("add mc cy")
    change = latest(seats)
    seats.mc("add mc ana\nremove mc mc")
    seats.post("ana", "seize vs Bish", 6, 6)
    assert "Only you can rule on #1" in seats.pm("cy", f"undo {change}").to("cy")


def test_an_mc_whose_own_conflict_is_the_latest_thing_is_not_offered_an_older_entry():
    seats = Seats()
    seats.mc("add mc ana")
    seats.post("ana", "seize vs Bish", 6, 6)
    seats.mc("harm Marie 1")
    seats.post("cy", "seize vs Bish", 3, 3)
    told = seats.pm("ana", "undo").to("ana")
    assert "only a player in it" in told and "yes" not in told


def test_undoing_a_removal_lists_nothing_twice_that_was_added_again():
    seats = Seats()
    seats.mc("add mc ana\nremove mc ana")
    removal = latest(seats)
    seats.mc("add mc ana\ncondition afraid: -2\nas Bish, mark afraid\nas Bish, clear afraid")
    clearing = latest(seats)
    seats.mc(f"as Bish, mark afraid\nundo {removal}\nundo {clearing}")
    assert (len(seats.game.mcs), seats.game.sheets["Bish"].conditions) == (2, ("afraid",))


def test_harm_stays_within_a_maximum_that_an_undo_has_lowered():
    seats = Seats()
    seats.post("ana", "sheet: harm 5/7")
    raised = latest(seats)
    seats.mc(f"heal Keeler 2\nundo {raised}")
    assert (seats.harm("Keeler"), seats.game.sheets["Keeler"].harm_max) == (6, 6)


def test_a_session_can_end_after_the_join_of_someone_who_was_picked_is_undone():
    seats = Seats()
    seats.mc("end session")
    seats.post("dee", ROOK)
    join = latest(seats)
    seats.pm("ana", "pick Rook")
    seats.mc(f"undo {join}\nstart session")
    assert seats.game.session.stage == "running"


@pytest.mark.parametrize("command", ["undo 1", "redo 1", "adjust 1: Keeler suffers 1", "reject 1"])
def test_a_ruling_on_a_conflict_that_was_undone_with_a_join_is_refused(command):
    seats = Seats()
    seats.post("dee", ROOK)
    join = latest(seats)
    seats.post("dee", "seize vs Keeler", 3, 3)
    seats.mc(f"undo 1\nundo {join}")
    assert seats.pm("mc", command).refused


@pytest.mark.parametrize(("first", "later"), [("set remind 24h", "set remind off"), ("mark team +1", "drop pool team")])
def test_a_number_can_be_undone_after_a_later_change_has_turned_it_off(first, later):
    seats = Seats()
    seats.mc(f"pool team 2\n{first}")
    change = latest(seats)
    seats.mc(later)
    before = seats.game
    seats.mc(f"undo {change}")
    assert seats.game == before


@pytest.mark.parametrize(
    ("changes", "left"),
    [
        (["hard and cool", "hot and weird", "hard and sharp"], {"hard", "sharp"}),
        (["hard and cool", "hot and cool", "weird and cool"], {"weird", "cool"}),
        (["hard and cool", "hot and cool", "hot and weird"], {"hard", "weird"}),
        (["hard and cool", "hot and cool", "none"], set()),
    ],
)
def test_undoing_the_middle_of_three_highlights_leaves_no_more_than_two(changes, left):
    seats = Seats()
    for stats in changes:
        seats.post("ana", f"sheet: highlight {stats}")
    seats.mc(f"undo c{seats.game.last_change - 1}")
    assert sorted(seats.game.sheets["Keeler"].highlights) == sorted(left)


@pytest.mark.parametrize(("setting", "refused"), [("set harm up", False), ("set harm off\nset harm on", True)])
def test_an_open_fight_stops_only_an_undo_that_would_turn_harm_off(setting, refused):
    seats = Seats()
    seats.mc(setting)
    seats.post("ana", "seize vs Dremmer", 3, 3)
    assert seats.pm("mc", f"undo {latest(seats)}").refused == refused
