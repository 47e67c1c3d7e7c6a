"""A move is never quietly inert. Every wording here is made up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forum_bridge.rules.model.refusal import Refusal
from tests.rules.printed.test_effects import miss, printed
from tests.rules.printed.test_reading import PIECES


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("When you run, roll+cool. On a 10+, hold 2. On a 7-9, hold 1 and take +1 forward.", []),
        ("When you run, roll+cool. On a hit, mark xp and top up your Nerve.", ["top up your Nerve"]),
        ("When you run, roll+cool. On a hit, choose 1:\n- Heal 1.\n- Turn a card over.", ["Turn a card over"]),
        ("When you run, roll+cool. On a hit, hold 2. Spend your hold, 1 for 1, to:\n- Heal 1.\n- Mark xp.", []),
        ("Spend 1 fuel to throw the dice again.", ["… to throw the dice again"]),
        ("When you pray, lose an eye, and mark xp.", ["lose an eye"]),
        ("When you give 1-barter to a beggar, mark xp.", ["When you give 1-barter to a beggar"]),
        ("Roll+cool. Cross off a box, and on a miss, mark xp.", ["Cross off a box, and"]),
        ("You have +1 armor. Your car has a third axle.", ["Your car has a third axle"]),
        ("When you pray, mark xp. If she answers, heal 1.", []),
        ("When you pray, mark xp. If she answers, swap two stats.", ["If she answers, swap two stats"]),
    ],
)
def test_all_that_is_not_applied_is_listed(text, left):
    assert list(printed(text).left) == left


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["Roll+cool.", "When you run,"]), st.data())
def test_an_unknown_word_is_listed_wherever_it_is(pieces, opening, data):
    pieces.insert(data.draw(st.integers(0, len(pieces))), ", and then frobnicate ,")
    try:
        found = printed(" ".join([opening, *pieces]))
    except Refusal:
        return
    assert "frobnicate" in " ".join(found.left)


@pytest.mark.parametrize(
    ("sentence", "notices"),
    [
        ("take 1d6 harm.", ["take 1d6 harm"]),
        ("mark xp, and turn over 2 cards.", ["turn over 2 cards"]),
        ("the harm is undone.", ["the harm is undone"]),
        ("mark xp, and roll twice.", ["roll twice"]),
        ("mark xp to gain two hold over them.", ["… to gain two hold over them"]),
        ("the blade is keen (+1 harm).", ["the blade is keen (+1 harm)"]),
        ("while you glow you deal +1d4.", ["while you glow you deal +1d4"]),
        ("if it is dark, get 1 more hold.", ["if it is dark, get 1 more hold"]),
        ("a gang (2-harm 1-armor small) comes.", []),
        ("it is as bad as on a 7-9.", []),
        ("hold 1, and the lamp goes out.", []),
    ],
)
def test_a_result_reports_the_bookkeeping_that_it_did_not_apply(sentence, notices):
    assert [each.text for each in miss(sentence).unapplied] == notices
