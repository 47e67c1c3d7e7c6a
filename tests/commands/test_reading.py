"""What typed lines mean, and how slips are refused."""

import pytest

from forum_bridge.commands import (
    NotACommand,
    ends_a_paste,
    examples,
    read,
    read_all,
    read_answer,
    readings_of,
    split_game,
    write,
)
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal
from tests.commands import cases
from tests.commands.table import SHEET, busy, quiet

CASES = [(by, *case) for by, name in (("ana", "players.txt"), ("mc", "mc.txt")) for case in cases.cases(name)]


@pytest.mark.parametrize(("by", "typed", "gets"), CASES)
def test_a_typed_line_gets_what_the_case_file_shows(by, typed, gets):
    assert cases.result(typed, by) == gets


@pytest.mark.parametrize(
    ("line", "edge", "past"),
    [
        ("join as {}: cool 1, hard 1, hot 0, sharp 0, weird 0", "N" * 60, "N" * 61),
        ('seize vs "{}"', "N" * 60, "N" * 61),
        ("act under fire to {}", "x" * 197, "x" * 198),
        ("npc {}: 2-harm", "N" * 60, "N" * 61),
        ("sheet: {} 2-harm", "n" * 60, "n" * 61),
        ("start game {}", "N" * 60, "N" * 61),
        ("say {}", "x" * 500, "x" * 501),
        ("reject 7: {}", "x" * 500, "x" * 501),
        ("roll {}d6", 100, 101),
        ("roll 2d{}", 1000, 1001),
        ("roll +hot {}", "+10", "+11"),
        ("roll 2d6 {}", "-10", "-11"),
        ("roll +hot +6 {}", "+4", "+5"),
        ("give Bish {} forward", "-10", "-11"),
        ("sheet: hard {}", "-3", "-4"),
        ("harm Bish {}", 99, 100),
        ("status{}", " " * 1994, " " * 1995),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_limit_is_reached_but_not_passed(line, edge, past):
    by = "mc" if line.startswith(("npc", "reject", "give", "harm")) else "ana"
    read(line.format(edge), quiet().words(by))
    with pytest.raises(Refusal, match=r"at most|limit|has \d to"):
        read(line.format(past), quiet().words(by))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("3-2-1", ["control", "little harm", "terrible harm"]),
        ("dismay, little-harm +1harm", ["frighten", "little harm", "terrible harm"]),
        ("1. control, 2) little harm: take 1 less", ["control", "little harm"]),
        ("'control', “terrible”", ["control", "terrible harm"]),
        ("impress, dismay or frighten your enemy, and suffer little harm (-1harm)", ["frighten", "little harm"]),
        ("control first, then frighten (not terrible harm)", ["control", "frighten"]),
        ("10+: frighten/little/control, 7-9: little/control, miss: control", ["control", "little harm", "frighten"]),
        ("all but control", ["terrible harm", "little harm", "frighten"]),
    ],
)
def test_picks_are_a_ranking(typed, meant):
    for text in (f"seize vs Raiders, pick {typed}", f"pick {typed}"):
        assert [choice.words for choice in read(text, busy().words()).choices] == meant


@pytest.mark.parametrize(
    "typed",
    [
        *("no terrible harm", "not control", "harm", "5", "control or frighten", "suffer terrible harm"),
        *("control, frighten first", "7: control", "10+: control, frighten; 7-9: little harm", "control, not control"),
    ],
)
def test_picks_that_are_not_plain_never_run(typed):
    with pytest.raises(Refusal):
        read(f"pick {typed}", busy().words())


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Act Under Fire: 2d6+1", "act under fire"),
        ("Act Under Fire: 2d6+1+2", "act under fire +2"),
        ("Sharp: 2d6 + 1 for Read a Sitch", "read a sitch"),
        ("Over the wall (act under fire): 2d6+1", 'act under fire # "Over the wall (act under fire)"'),
        ("2d6+1 # read a sitch", 'read a sitch # "read a sitch"'),
        ("cat food: 2d6+1", 'roll 2d6 +1 # "cat food"'),
        ("go aggro on Dremmer, roll+hard (+2)", "go aggro vs Dremmer"),
        ("roll +hard +2", "roll +hard +2"),
    ],
)
def test_a_stated_stat_counts_once_and_a_label_can_be_the_move(typed, meant):
    assert cases.result(typed, "ana") == f"means: {meant}"


@pytest.mark.parametrize(
    "typed",
    [
        *("Act Under Fire: 2d6+3", "act under fire +weird", "go aggro on Dremmer, roll+hard, +2"),
        *("go aggro to scare Dremmer", "go aggro on Dremmer to show off my knife", "act under fire to run 20 feet"),
        *("go aggro on Dremmer, sucker", "Read A Sitch Later", "go aggro on Dremmer Tomorrow", "mark stock"),
    ],
)
def test_words_that_could_change_the_roll_are_asked_about(typed):
    assert cases.result(typed, "ana").startswith("asks: ")


def test_a_bonus_that_the_referee_holds_counts_once():
    words = busy().words()
    assert write(read("act under fire +1 (blessed)", words)) == write(read("Act under fire: 2d6+2", words))
    assert not read("act under fire +1 ongoing", words).modifiers
    with pytest.raises(Refusal, match="Is yours the same one"):
        read("Act under fire: 2d6+1+1", words)


def test_everyone_is_each_pc_in_play():
    marks = read_all("everyone but Dan marks xp", quiet().words("mc"))
    assert [each.who for each in marks] == ["Keeler", "Bish", "Marie", "Daniel", "Doc Holiday", "Maestro D'"]


def test_a_subject_holds_for_every_command_after_it():
    commands = read_all("as Bish, mark xp and spend 1 barter; end battle", quiet().words("mc"))
    assert commands == [c.Mark("xp", 1, "Bish"), c.Mark("barter", -1, "Bish"), c.EndBattle()]


@pytest.mark.parametrize("talk", ["thanks!", "see you tomorrow", "", "Keeler is great"])
def test_talk_is_not_a_command(talk):
    with pytest.raises(NotACommand):
        read(talk, quiet().words())


@pytest.mark.parametrize(
    ("typed", "game", "rest"),
    [
        ("in Rust Valley: pick 1", "Rust Valley", "pick 1"),
        ("IN rust valley pick 1", "rust valley", "pick 1"),
        ("in Rust: queue", "Rust", "queue"),
        ("interfere with Bish", None, "interfere with Bish"),
    ],
)
def test_a_game_is_named_before_the_command(typed, game, rest):
    assert split_game(typed, ["Rust Valley", "Rust"]) == (game, rest)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("what's my harm?", "status"),
        ("who are we waiting for", "status"),
        ("what moves are there", "moves"),
        ("how does seize by force work", "help seize by force"),
        ("rules for go aggro", "help go aggro"),
    ],
)
def test_a_question_about_the_game_is_answered(typed, meant):
    assert write(read(typed, quiet().words())) == meant


def test_a_shift_of_hx_by_nothing_is_not_taken_for_one():
    with pytest.raises(Refusal):
        read("+0 hx with Bish", quiet().words())


@pytest.mark.parametrize(
    ("typed", "gets"),
    [
        ("fire overwatch at will", "asks: fire overwatch"),
        ("go aggro at dawn", "asks: go aggro"),
        ("go aggro at mark", "asks: go aggro vs Mark"),
        ("go aggro at Will", "means: go aggro vs Will"),
        ("go aggro on will", "means: go aggro vs Will"),
        ("go aggro at dremmer", "means: go aggro vs Dremmer"),
    ],
)
def test_a_common_word_in_lower_case_is_not_taken_for_a_name(typed, gets):
    table = quiet()
    for name in ("Will", "Dawn", "Mark"):
        table = table.send(f"join as {name}: {SHEET}", f"player of {name}")
    assert cases.result(typed, "ana", table) == gets


@pytest.mark.parametrize("typed", ["I take terrible harm", "take +1harm", "I take control and take terrible harm"])
def test_taking_an_option_that_deals_harm_is_asked_about(typed):
    for reader in (read, read_answer):
        with pytest.raises(Refusal) as asked:
            reader(typed, busy().words())
        assert write(readings_of(asked.value)[0].commands[0]).endswith("terrible harm")
    assert cases.result(f"seize vs Dremmer, {typed}", "ana").startswith("asks: seize by force vs Dremmer, pick")


@pytest.mark.parametrize("typed", ["I take little harm", "I take control", "pick: take terrible harm"])
def test_other_options_can_be_taken(typed):
    assert isinstance(read(typed, busy().words()), c.Answer)


@pytest.mark.parametrize(
    "text", ["later", "TBD", "a sec", "take that back", "will pick a move tomorrow", "get back to you"]
)
def test_an_improvement_that_names_no_gain_is_asked_about(text):
    assert cases.result(f"improve: {text}", "ana") == f'asks: improve: "{text}"'


@pytest.mark.parametrize("typed", ["ok 2", "take 1 team"])
def test_words_that_may_mean_either_of_two_things_that_are_open_never_run(typed):
    """Keeler has picks to make, and the game has a pool called team."""
    assert cases.result(typed, "ana", busy()).startswith("asks: ")


def test_a_stat_is_not_taken_for_a_typo_in_an_option():
    with pytest.raises(Refusal):
        read("+1 hard", busy().words())


def test_harm_may_give_its_weapons_rating_again():
    line = "harm Bish 2 from Dremmer with crowbar (2-harm)"
    assert write(read(line, quiet().words("mc"))) == line


def test_a_bonus_for_another_stat_is_not_taken_for_the_one_typed():
    words = quiet().send("give Keeler +1 ongoing on weird", "mc").words()
    assert write(read("act under fire +1 ongoing", words)) == "act under fire +1 (ongoing)"
    assert write(read("roll +weird +1 ongoing", words)) == "roll +weird"


def test_every_setting_ends_a_pasted_move():
    settings = [each.text for each in examples() if each.text.startswith(("set ", "drop move"))]
    assert settings and all(map(ends_a_paste, settings))


@pytest.mark.parametrize("counter", ["mc hold", "strings on Bish", "debts on Dog Head"])
def test_a_new_counter_may_be_named_as_pasted_moves_name_theirs(counter):
    assert read(f"mark {counter} +1", quiet().words()) == c.Mark(counter, 1)
    table = quiet().send(f"mark {counter} +1").send(f"mark {counter} +2")
    assert list(table.game.sheets["Keeler"].counters.values()) == [3]


def test_a_roll_for_another_players_character_says_nothing_of_their_bonuses():
    table, typed = quiet().send("give Bish +1 forward", "mc"), "as Bish, act under fire 2d6+1+1"
    with pytest.raises(Refusal, match="I hold"):
        read(typed, table.words("ben"))
    assert read(typed, table.words("ana")) == read(typed, quiet().words("ana"))


@pytest.mark.parametrize("name", ["Help Out", "Help on the Way", "That Ain't Right", "I've Got This", "Your Call"])
def test_a_pasted_move_is_made_by_its_whole_name(name):
    table = quiet().send(f"new move {name}: Roll+cool. On a hit, fine.", confirmed=True)
    assert read(name, table.words()) == c.Act(name.lower())
    assert read(f"help {name}", table.words()) == c.Show("help", name)


@pytest.mark.parametrize("typed", ["mark forward +1", "mark ongoing -1"])
def test_a_bonus_is_not_taken_for_a_new_counter(typed):
    assert not cases.result(typed, "ana").startswith("means")
