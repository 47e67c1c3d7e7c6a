"""A pasted sheet is never refused for a line, loses no text, and joins unasked only if nothing was in doubt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.rules import limits
from tests.table import Seats

STATS = {"cool": 1, "hard": 2, "hot": -1, "sharp": 1, "weird": 0}
LINE = "Cool+1 Hard+2 Hot-1 Sharp+1 Weird=0"


def paste(text, *answers, seats=None):
    """Snow's sheet, if she has joined, and the last reply to her player."""
    seats = seats or Seats()
    said = seats.post("dee", f"join as Snow\n{text}")
    for answer in answers:
        assert "Snow" not in seats.game.sheets
        said = seats.pm("dee", answer)
    return seats.game.sheets.get("Snow"), said.to("dee")


def weapons(sheet):
    return [(weapon.name, weapon.harm) for weapon in sheet.weapons]


@pytest.mark.parametrize(
    "text",
    [
        LINE,
        "Stats:\n• COOL: 1\n• HARD: 2\n• HOT: –1\n• SHARP: 1\n• WEIRD: 0",
        "[ ] Cool +1\n[x] Hard +2\n[ ] Hot -1\n[x] Sharp +1\n[ ] Weird 0",
        "+1 cool / +2 hard / -1 hot / +1 sharp / 0 weird",
        "| Cool | Hard | Hot | Sharp | Weird |\n|---|---|---|---|---|\n| +1 | +2 | -1 | +1 | 0 |",
        "[table][tr][td]Cool[/td][td]+1[/td][/tr][tr][td]Hard[/td][td]+2[/td][/tr][/table]Hot -1, Sharp +1, Weird 0",
        f"Look: tall, thin, and quiet\n{LINE}\nVehicle: a jeep (1-armor)",
    ],
)
def test_a_sheet_of_items_and_labelled_lines_joins_at_once(text):
    sheet, _ = paste(text)
    assert (sheet.stats, sheet.armor) == (STATS, 0)


@pytest.mark.parametrize(
    "text",
    [
        f"She came down from the hills.\n{LINE}",
        "Cool - 1, Hard - 2, Hot - -1, Sharp - 1, Weird - 0",
        LINE.replace("Weird", "Wierd"),
        LINE.replace("=0", ": —"),
        "Improvements\n[ ] +1 cool\n[ ] get +1hot (max hot+2)\n\nCool +1 calm\nHard +2\nHot -1\nSharp +1\nWeird 0",
        f"Look: she is tall. {LINE}",
        f"{LINE}\nWounded (2 harm)",
        f"{LINE}\nHx: Keeler +1, Nobody Yet -1",
    ],
)
def test_any_other_is_shown_and_waits_for_a_yes(text):
    assert "Is this Snow? cool +1, hard +2, hot -1, sharp +1, weird 0" in paste(text)[1]
    assert paste(text, "yes")[0].stats == STATS


def test_only_the_characters_own_weapons_and_armor_count():
    text = f"""{LINE}
My gang
Harm: 2
Armor: 2

Bike: speed 1, 3-armor
Ambush: when you lie in wait, roll+cool. On a hit, the trap is a weapon (4-harm area).

I carry a nail gun (2-harm close ap), and wear a welder's apron (1-armor) that smells of smoke."""
    sheet, _ = paste(text, "yes")
    assert (weapons(sheet), sheet.weapons[0].ap, sheet.armor, sheet.harm_left) == ([("nail gun", 2)], True, 1, 6)


@pytest.mark.parametrize(("ticked", "empty"), [("[x]", "[ ]"), ("☒", "☐"), ("- (X)", "- ( )")])
def test_a_choice_that_is_not_ticked_is_only_text(ticked, empty):
    lines = [
        f"{empty} Cool+2 Hard-1 Hot+1 Sharp+1 Weird=0",
        f"{ticked} {LINE}",
        f"{empty} magnum (3-harm)",
        f"{ticked} knife (2-harm)",
        f"{ticked} Dig: when you dig, roll+sharp. On a hit, you find it.",
        f"{empty} Nap: when you nap, roll+cool. On a hit, you rest.",
    ]
    seats = Seats()
    sheet, _ = paste("\n".join(lines), "yes", seats=seats)
    assert (sheet.stats, weapons(sheet)) == (STATS, [("knife", 2)])
    assert [move.name for move in seats.game.moves["Snow"].moves] == ["dig"]
    assert "magnum" in sheet.notes["Notes"] and "Nap" in sheet.notes["Notes"]


def test_text_is_kept_as_it_was_typed_under_its_label():
    story = "She doesn’t say “sorry” – ever."
    sheet, _ = paste(f"{LINE}\n\n{story}\n\nLook\nOne eye.\nNo hat.\n\nOld Debts\n\nThey follow her.", "yes")
    assert sheet.notes == {"Notes": story, "Look": "One eye.\nNo hat.", "Old Debts": "They follow her."}


@pytest.mark.parametrize(
    ("harm", "answers", "left"),
    [
        ("Harm: 0/6", [], 6),
        ("Harm: 6/6", [], 6),
        ("Harm: [ ][ ][ ] | [ ][ ][ ]", [], 6),
        ("Harm: 2 left", [], 2),
        ("Harm taken: 2", [], 4),
        ("Harm: 2/6", ["yes"], 4),
        ("Harm: 2/6", ["yes 2"], 2),
        ("Harm: 2/6\nLook: pale", ["yes 2"], 2),
        ("Harm ●○○○○○", ["yes"], 5),
        ("Harm: 9:00", ["yes"], 3),
    ],
)
def test_harm_is_asked_about_unless_it_is_unhurt_or_says_which_way(harm, answers, left):
    assert paste(f"{LINE}\n{harm}", *answers)[0].harm_left == left


def test_harm_needs_no_question_where_the_table_counts_it_up():
    seats = Seats()
    seats.mc("set harm up")
    assert paste(f"{LINE}\nHarm: 2/6", seats=seats)[0].harm_left == 4


def test_a_missing_stat_stops_the_join_and_is_not_taken_from_an_improvement():
    sheet, reply = paste("Hard+2 Hot-1 Sharp+1 Weird=0\nget +1cool (max cool+2)")
    assert sheet is None and "I see no cool" in reply
    assert paste("Hard+2 Hot-1 Sharp+1 Weird=0", "yes")[0] is None


def test_a_name_alone_is_told_what_it_lacks():
    assert "I see no cool, hard, hot, sharp or weird" in paste("")[1]


def test_a_move_on_the_sheet_is_played_and_raises_no_stat_again():
    moves = "Old Hand: when you act under fire, roll+hard instead of roll+cool.\nBig: you get +1hard (hard+3)."
    seats = Seats()
    sheet, _ = paste(f"{LINE}\n{moves}", "yes", seats=seats)
    assert sheet.stats == STATS and seats.post("dee", "act under fire", 3, 3).totals == [8]


def test_past_a_sheets_limits_the_rest_is_still_text():
    things = "\n".join(f"knife no{number} (2-harm)\nLabel {chr(65 + number)}x{number}: words" for number in range(40))
    sheet, _ = paste(f"{LINE}\n{things}", "yes")
    kept = "\n".join(sheet.notes.values())
    assert len(sheet.weapons) == 30 and "knife no39" in kept and kept.count("words") == 40


def test_a_sheet_past_the_limit_is_refused_with_the_cause():
    sheet, reply = paste(f"{LINE}\n{'word ' * limits.NOTES}")
    assert sheet is None and "20,000 characters" in reply


def test_in_a_private_message_a_sheet_needs_no_tag():
    seats = Seats()
    seats.pm("ana", f"join as Snow\n{LINE}\nGear: maul (3-harm hand)")
    assert weapons(seats.game.sheets["Snow"]) == [("maul", 3)]


PIECES = 'harm armor 2-harm 9/6 99-armor hx gang drop add Keeler Dremmer +1 -4 ( ) : , . xp use for Look you " 0 small'


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=6).map(" ".join), max_size=5))
def test_no_line_stops_a_join(lines):
    seats = Seats()
    if paste("\n".join([LINE, *lines]), seats=seats)[0] is None:
        seats.pm("dee", "yes")
    assert seats.game.sheets["Snow"].stats == STATS


@pytest.mark.parametrize("line", ["Highlighted: hard, weird", "Highlighted stats: Hard & Weird"])
def test_highlights_are_read_under_their_label(line):
    assert paste(f"{LINE}\n{line}")[0].highlights == ("hard", "weird")


def test_hx_is_read_from_a_line_for_each_character():
    assert paste(f"{LINE}\nHx\nKeeler: 1\nBish: -1\nAge: 3")[0].hx == {"Keeler": 1, "Bish": -1}


def test_a_full_clock_is_asked_about_where_harm_counts_up():
    seats = Seats()
    seats.mc("set harm up")
    assert paste(f"{LINE}\nHarm: 6", "yes", seats=seats)[0].harm_left == 6
