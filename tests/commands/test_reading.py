"""What typed lines mean, and how slips are refused."""

import pytest

from forum_bridge.commands import NotACommand, read, split_game, write
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import options_named
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.play import single_combat
from tests.commands import cases
from tests.commands.table import GAME, RULEBOOK, asked, offered

READINGS = [
    case
    for name in ("moves.txt", "sheets.txt", "mc.txt", "notebook.txt", "campaign.txt")
    for case in cases.readings(name)
]


@pytest.mark.parametrize(("typed", "meant"), READINGS)
def test_a_typed_line_means_its_plain_form(typed, meant):
    assert write(read(typed, GAME)) == meant
    assert write(read(meant, GAME)) == meant


@pytest.mark.parametrize(("typed", "cause", "line"), cases.refusals())
def test_a_slip_is_refused_with_its_cause_and_a_line_to_copy(typed, cause, line):
    with pytest.raises(Refusal) as raised:
        read(typed, GAME)
    found, kind = offered(raised.value), "example" if raised.value.example else "offer"
    assert (raised.value.cause, f"{kind}: {found}" if found else "no offer") == (cause, line)


@pytest.mark.parametrize(
    ("line", "edge", "past"),
    [
        ("join as {}: cool 1", "N" * 60, "N" * 61),
        ('seize vs "{}"', "N" * 60, "N" * 61),
        ("as {} seize", "N" * 60, "N" * 61),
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
    read(line.format(edge), GAME)
    with pytest.raises(Refusal, match=r"at most|limit|has \d to"):
        read(line.format(past), GAME)


@pytest.mark.parametrize(
    ("move", "typed", "meant"),
    [
        ("seize by force", "3-2-1", ["control", "little harm", "terrible harm"]),
        ("seize by force", "dismay little-harm +1harm", ["frighten", "little harm", "terrible harm"]),
        ("seize by force", "1. control, 2) little, harm", ["control", "little harm"]),
        ("seize by force", "'control', “terrible”", ["control", "terrible harm"]),
        ("assault", "force my way into the enemy's position", ["force way in"]),
        ("lay down fire", "covering fire, allowing an ally to move, suppress", ["covering fire", "suppressing fire"]),
        ("bait a trap", "no extra risk. Otherwise, any blow is +1. Unsuspected", ["no extra risk", "unsuspected"]),
    ],
)
def test_picks_name_these_options_and_add_no_modifier(move, typed, meant):
    command = read(f"{move}, pick {typed}", GAME)
    options = RULEBOOK.moves[move].options
    named = [option.name for choice in command.choices for option in options_named(choice.words, options)]
    assert list(dict.fromkeys(named)) == meant
    assert not command.modifiers


@pytest.mark.parametrize("typed", ["no terrible harm", "not control", "harm", "control, harm", "5"])
def test_a_denied_or_unclear_option_is_not_picked(typed):
    with pytest.raises(Refusal):
        for choice in read(f"pick {typed}", GAME).choices:
            options_named(choice.words, RULEBOOK.moves["seize by force"].options)


@pytest.mark.parametrize(
    ("word", "options"),
    [("cat", RULEBOOK.moves["turn the tables"].options), ("end", single_combat.ENDINGS), ("hard", RULEBOOK.untenable)],
)
def test_a_bare_word_answers_an_open_question(word, options):
    assert read(word, asked(options)) == c.Answer((c.Choice(word),))


def test_a_verb_is_still_a_verb_while_a_question_is_open():
    assert read("end battle", asked(single_combat.ENDINGS)) == c.EndBattle()
    assert read("end the battle", asked(single_combat.ENDINGS)) == c.EndBattle()
    assert read("cat vs Dremmer", asked(RULEBOOK.moves["turn the tables"].options)).move == "hunt prey"
    assert read("harm Bish 2", asked(RULEBOOK.moves["seize by force"].options)).targets == ("Bish",)


@pytest.mark.parametrize("talk", ["thanks!", "see you tomorrow", "", "Keeler is great"])
def test_talk_is_not_a_command(talk):
    with pytest.raises(NotACommand):
        read(talk, GAME)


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
    assert write(read(typed, GAME)) == meant
