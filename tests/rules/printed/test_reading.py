import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.built_in import built_in
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.printed.moves import moves_file
from forum_bridge.rules.printed.phrases import Lexicon
from forum_bridge.rules.printed.reading import read_move
from forum_bridge.rules.rulebook.loading import as_table, extended

STATS = ("nerve", "wits", "heart", "str")
LIST = "\n- The door holds.\n- The lamp stays lit.\n- Is anyone awake?\n"


def read(text):
    return as_table(read_move("bar the door", text, Lexicon(STATS, ("stock",), {})).move)


def of_bands(text, key):
    move = read(f"When you bar the door, roll+nerve. {text}")
    return "".join(str(move.get(band, {}).get(key, 0)) for band in ("strong", "weak", "miss"))


@pytest.mark.parametrize(
    ("text", "picks"),
    [
        ("On a 10+, choose 2. On a 7-9, choose 1:", "210"),
        ("On a 10+ pick two, on a 7—9 pick one, and on a 6- pick one anyway.", "211"),
        ("10+: all three. 7-9: choose 2 from the list below. 6-: they are in.", "320"),
        ("On a 10+, both. On a 7 - 9, just 1.", "310"),
        ("On a hit, choose 1. On a 10+, choose 2.", "210"),
        ("On a 10+, choose 2. On a hit, choose 1.", "210"),
        ("On a 7+, pick one. On a 10+, pick another.", "210"),
        ("On a hit, ask a question. On a 10+, ask two more.", "310"),
        ("On a strong hit, ask the Keeper three of these. On a weak hit, ask one.", "310"),
        ("Choose 2 on a 10+, or 1 on a 7–9.", "210"),
        ("On a 7–9, it holds, but you must choose one (any will do):", "010"),
        ("On a 7–9 or a miss, choose 1:", "011"),
        ("If you roll a 10 or more, choose 3. Even on a miss, choose 1:", "301"),
        ("On a 10+, choose one friend to stay outside. On a 7–9, choose 1:", "010"),
        ("On a 10+, if it is night, choose 2. On a 7–9, choose 1:", "010"),
        ("On a hit, choose one for each plank spent:", "000"),
        ("On a hit, choose 1. On a 10+, you may choose 1 extra, at a price:", "110"),
        ("On a 10+, the MC chooses 1. On a 7–9, they choose 2:", "000"),
        ("On a 10 up, choose 2. On a 7–9, choose 1 from above. On a 6 down, I'll choose 2 for you.", "210"),
        ("On a hit, choose 1. On a 10+, you don't have to choose.", "010"),
        ("On a 7–9, either run, or stand and choose 1:", "000"),
        ("On a 10+, it holds. If you fail, it gives. Choose 1:", "000"),
        ("On a 10+ pick 2, 7-9 pick 1, 6 or less it all sinks.", "210"),
        ("10+ pick 2; 7-9 pick 1. Fail, and pick 3.", "213"),
        ("On a 10+, pick 2, and 7-9 guards come.", "200"),
        ("On a success, choose 2. On a partial success, it creaks.", "200"),
    ],
)
def test_how_many_the_roller_picks(text, picks):
    assert of_bands(text + LIST, "picks") == picks


def test_the_mc_or_the_target_may_be_the_one_who_picks():
    text = f"On a 10+, they have to choose: {LIST}On a 7–9, pick 1 and the Warden picks 1. 6-: the GM chooses two."
    assert [of_bands(text, key) for key in ("enemy_picks", "picks", "mc_picks")] == ["100", "010", "012"]


@pytest.mark.parametrize(
    ("text", "hold"),
    [
        ("On a 10+, hold 3. On a 7–9, hold 1.", "310"),
        ("On a 10+, hold three; on a 7–9, two. On a miss, hold 1 anyway.", "321"),
        ("10+: gain 3 hold / 7-9: you get 1-hold", "310"),
        ("On a hit, hold 1. On a 10+, hold 2 more.", "310"),
        ("On a hit, you hold the line. On a miss, they hold 2 over you.", "000"),
        ("On a 10+, hold 1 for each candle. On a 7–9, hold 1 or run.", "000"),
        ("On a 10+, you hold two wolves off. On a 7–9, you can pay and hold 1. On a miss, hold 1 Resolve.", "001"),
        ("On a 10+, hold 2 questions. On a 7–9, hold 1 at a cost.", "210"),
        ("At night, if it rains, on a 10+, hold 3; on a 7–9, hold 1.", "000"),
    ],
)
def test_hold(text, hold):
    assert of_bands(text, "hold") == hold


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("On a 7–9, choose one: it creaks, it splinters, or it jams.", 3),
        ("On a 7–9, choose one: it creaks, loudly; it jams; or it falls (slowly; at last).", 3),
        ("On a hit, ask 1: Who is outside? What do they want? On a miss, they knock.", 2),
        ("On a hit, hold 2. Spend your hold, 1 for 1, to: bolt it, wedge it, or nail it.", 3),
        ("On a 7–9, it creaks or it jams, your choice.", 0),
        (f"On a 10+, choose 1:{LIST}On a 7–9, choose 1:\n- It creaks.\n- It jams.", 3),
    ],
)
def test_what_counts_as_the_list(text, count):
    assert len(read(f"Roll+nerve. {text}").get("options", [])) == count


def test_a_second_list_stays_in_its_band_as_text():
    move = read(f"Roll+nerve. On a 10+, choose 1:{LIST}On a 7–9, choose 1:\n- It creaks.\n- It jams.")
    assert move["weak"] == {"text": "Choose 1: • It creaks. • It jams.", "unapplied": [{"text": "choose 1"}]}


@pytest.mark.parametrize(
    "lead",
    [
        "On a hit, choose 1 that doesn't happen:",
        "On a 7–9, they choose 1:",
        "On a hit, hold 2. They can spend your hold to:",
    ],
)
def test_an_option_that_may_not_be_the_rollers_lot_stays_text(lead):
    options = read(f"Roll+nerve. {lead}\n- Take 1-harm.\n- Run.")["options"]
    assert options == [{"name": "Take 1-harm", "unapplied": [{"text": "Take 1-harm"}]}, {"name": "Run"}]


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("it holds, but you must pick one of the following:", "It holds."),
        ("choose 2 and take +1 forward.", "Take +1 forward."),
        ("it creaks. Ask 1.", "It creaks."),
        ("all three:", None),
        ("choose up to 2:", "Choose up to 2."),
    ],
)
def test_a_bands_text_does_not_repeat_its_count(words, text):
    assert read(f"Roll+nerve. On a miss, {words}{LIST}")["miss"].get("text") == text


@pytest.mark.parametrize(
    "text",
    [
        "Roll+wits.\n| 10+ | Heal 1. |\n|---|---|\n| 6- | Mark xp. |",
        "roll+wits on a 10+ heal 1 on a miss mark xp",
        "Roll+wits and heal 1 on a 10+, or mark xp on a miss.",
        "Roll+wits. On a 10+, heal 1.\n142\nOn a miss, mark xp.",
    ],
)
def test_a_table_a_page_number_or_a_lack_of_stops_changes_nothing(text):
    move = read(text)
    assert move["strong"] == {"text": "Heal 1.", "effects": [{"on": "heal", "amount": 1}]}
    assert move["miss"] == {"text": "Mark xp.", "effects": [{"on": "counter", "amount": 1, "name": "xp"}]}


def test_a_band_has_its_own_sentences_and_those_of_a_hit():
    move = read("When you bar it, roll+nerve. On a hit, it holds. On a 10+, it holds all night. On a 6-: it falls")
    assert [move[band]["text"] for band in ("strong", "weak", "miss")] == [
        "It holds. It holds all night.",
        "It holds.",
        "It falls.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Roll+Luck. On a hit, it holds.", "rolls +Luck, which is not one of the game's stats: nerve, wits"),
        ("Roll with their Standing. On a hit, it holds.", "rolls +their Standing"),
        ("Roll+wits. On a 10+, choose 2. On a 7–9, choose 1.", "“On a 10+, choose 2.” chooses from a list"),
        ("Roll Luck. On a hit, it holds.", "rolls +Luck"),
        ("Roll+wits+nerve. On a hit, it holds.", "“Roll+wits+nerve”, and I only add one stat"),
        ("Roll+wits-1. On a hit, it holds.", "only add one stat"),
        ("Roll-wits. On a hit, it holds.", "only add one stat"),
        ("** **", "no text"),
        ("Wait. " * 667, "at most 4,000 characters, and this is 4,002"),
    ],
)
def test_refusals_name_the_cause(text, cause):
    with pytest.raises(Refusal) as refusal:
        read(text)
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    ("words", "keys"),
    [
        ("roll+wits", {"stat": "wits"}),
        ("roll +STR", {"stat": "str"}),
        ("roll + Strength", {"stat": "str"}),
        ("roll with Heart", {"stat": "heart"}),
        ("roll 2d6 + your Nerve", {"stat": "nerve"}),
        ("roll Wits", {"stat": "wits"}),
        ("roll 2d6", {"stat": "none"}),
        ("roll+nothing", {"stat": "none"}),
        ("roll+stock", {"stat": "none", "counter": "stock"}),
        ("roll+grease spent (max 3)", {"stat": "none", "counter": "grease", "adds": "spent", "most": 3}),
        ("spend 1-2 stock and roll+stock spent", {"stat": "none", "counter": "stock", "adds": "spent", "most": 2}),
        ("roll+harm suffered", {"stat": "none", "adds": "harm suffered"}),
        ("roll+Hx", {"stat": "hx", "ally": "needed"}),
        ("roll+nerve or wits", {"stats": ["nerve", "wits"]}),
        ("roll. If you do it\n- by force, +Str\n- by guile, +Wits\n", {"stats": ["str", "wits"]}),
        ("roll+wits. Do it with heart", {"stat": "wits"}),
        ("roll+wits, with heart pounding", {"stat": "wits"}),
        ("ROLL THE DICE", {"stat": "none"}),
        ("make a Wits roll", {"stat": "wits"}),
    ],
)
def test_what_is_rolled(words, keys):
    move = read(f"When you bar the door, {words}. On a hit, it holds.")
    assert {key: move[key] for key in move.keys() - {"gist", "strong", "weak"}} == keys


@pytest.mark.parametrize(
    "text",
    [
        "You always know where north is.",
        "When you climb, roll+wits instead of roll+nerve.",
        "When you climb, on a 12+ you also find a ledge.",
        "At dawn, roll 1d6. On a 6-, it rains.",
    ],
)
def test_a_move_with_no_roll_of_its_own_is_its_text(text):
    assert (read(text)["stat"], read(text)["no_roll"]["text"]) == ("none", text)


def test_twelve_is_a_ten_too_unless_it_says_instead():
    move = read("Roll+wits. On a 10+, take +1 forward. On a 12+, take +2 forward instead.")
    assert move["great"]["effects"] == [{"on": "roll", "amount": 2}]
    assert read("Roll+wits. On a hit, hold 1. On a 12+, heal 1.")["great"]["hold"] == 1
    assert read("Roll+wits. On a 10–11, hold 1. On a 12+, heal 1.")["great"]["hold"] == 0
    assert "effects" not in read("Roll+wits. On a hit, hold 1. Advanced: On a 12+, heal 1.")["great"]


PIECES = [
    "roll+wits",
    "roll 2d6",
    "roll+stock",
    "On a 10+,",
    "on a 7-9",
    "On a hit",
    "6-:",
    "12+:",
    "on a miss",
    "choose 2",
    "choose 9",
    "the MC picks 2",
    "they pick one",
    "both",
    "hold 9",
    "9 more hold",
    "spend hold",
    "ask 1",
    "or",
    "and",
    "take 2-harm",
    "+1 forward",
    "heal 1",
    "mark xp",
    "someone",
    "they",
    "heal them 2",
    "inflict 1-harm",
    "inflict your harm",
    "inflict +1harm",
    "you get +1 armor",
    "spend 2 stock",
    "give them +1 Hx with you",
    "when you go aggro",
    "exchange harm",
    "instead",
    "a door",
    "Why?",
    "{who}",
    "{x}",
    "7",
    '"',
    "\\",
    "\x00",
    "(",
    ")",
    ".",
    ",",
    ":",
    ";",
    "\n",
    "\n\n",
    "\n- ",
    "\n1. ",
    "•",
    "*",
    "-",
    "…",
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_refused_or_makes_a_file_that_loads(pieces):
    try:
        file = moves_file("Bar the Door", " ".join(["Roll+wits.", *pieces]), STATS, built_in())
    except Refusal:
        return
    loaded = extended(built_in(), file, "pasted.toml")
    assert "bar the door" in loaded.moves
    assert not loaded.warnings
