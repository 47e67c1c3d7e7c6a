"""The buttons on cards."""

import re

import pytest

from forum_bridge import commands

SHEET = """SNOW the Battlebabe
Look: woman, display wear
Cool +3  Hard -1  Hot +1  Sharp +1  Weird 0
Gear:
- scoped rifle (3-harm far)
- leathers (1-armor)"""


def labels(visitor, selector="body"):
    return visitor.values(f"{selector} [name=do]", "aria-label")


@pytest.mark.parametrize(
    ("pc", "npc", "clock"), [("Keeler", "Dremmer", "Raiders arrive"), ("Unit 7", "the twins", "Sector 7")]
)
def test_every_control_writes_a_line_that_the_referee_runs(mc, ben, pc, npc, clock):
    ana = mc.invite("ana", commands.spell(pc))
    mc.send("condition afraid: -2", "private")
    steps = [
        (mc, "Start session: the game"),
        (mc, "New NPC: NPCs", npc, "3-harm ap", "1-armor", "small gang"),
        (mc, "New clock: clocks", clock),
        *((mc, f"{label}: {clock}") for label in ("Show", "Hide", "Drop")),
        (mc, f"Call for a roll: {pc}", "go aggro", f"vs {npc}"),
        (mc, f"Harm: {pc}", "3-harm", "ap", f"from {npc}"),
        (mc, "Adjust: #3", pc, "2"),
        (mc, "Undo: #3"),
        (mc, f"Harm: {npc}", "2-harm", "after armor"),
        (mc, f"Heal: {npc}"),
        (mc, f"Note: {pc}", "owes Bish: 2 barter"),
        (mc, f"Edit sheet: {pc}", "xp 10"),
        *((mc, f"{label}: {pc}") for label in ("Give", "Clear an effect", "Drop a note", "Highlight", "Nudge")),
        (mc, f"Mark or spend: {pc}"),
        (ana, f"Mark or spend: {pc}", "spend"),
        (ana, f"Condition: {pc}"),
        (mc, f"Change numbers: {npc}", "—", "2-armor"),
        (mc, f"Out: {npc}"),
        (mc, f"Numbers: {npc}"),
        (ana, f"Add gear: {pc}", "big knife", "(2-harm)"),
        (ana, f"Hand over: {pc}", "big knife"),
        (ana, f"Drop gear: {pc}"),
        (ana, f"Improve a stat: {pc}"),
        (ana, f"Other improvement: {pc}", "get a garage"),
        (ana, "Paste a whole sheet: characters", "Snow", "cool 0, hard 0, hot 0, sharp 0, weird 0"),
        (mc, "End battle: the game"),
        (mc, "End session: the game"),
        (mc, f"Retire: {pc}"),
    ]
    for who, label, *typed in steps:
        answer = who.use(label, *typed)
        assert not re.search("Not run|Waiting for the referee", answer), (label, answer)
    assert {label.partition(":")[0] for _, label, *_ in steps} == {each.label for each in commands.controls()}


def test_a_player_has_buttons_for_their_own_sheet_and_none_of_the_mcs(mc, ana, ben):
    assert [label for label in labels(ana) if label.endswith("Bish")] == ["Highlight: Bish"]
    assert "Add gear: Keeler" in labels(ana) and "Harm: Keeler" not in labels(ana)
    opener = mc.values('button[aria-label="Harm: Keeler"]')[0]
    assert ana.select(".control", f"?do={opener}") == []


def test_a_tap_sets_a_clock_and_a_tap_on_its_last_full_segment_empties_that(mc):
    mc.use("New clock: clocks", "Winter")
    for shown in ("3 of 6", "2 of 6"):
        mc.send(mc.values(".segments button")[2], "private")
        assert f"Winter · {shown}" in mc.text("#notebook")


def test_a_change_can_be_undone_once_whether_public_or_secret(mc, ana):
    ana.use("Add gear: Keeler", "leathers", "(2-armor)")
    mc.use("Note: Keeler", "is the mole")
    assert "2-armor" in mc.text(".sheet") and "is the mole" in mc.text(".sheet") and "mole" not in ana.source()
    for label in (labels(mc, "#secrets")[0], labels(mc, "#log")[0]):
        mc.use(label)
        assert label not in labels(mc)
    assert "leathers" not in mc.text(".sheet") and "mole" not in mc.text(".sheet") + ana.source()


def test_an_entry_on_an_older_page_of_the_log_can_be_adjusted(mc, ana):
    mc.use("Harm: Keeler", "3-harm")
    for _ in range(20):
        mc.send("give Keeler +1 forward", "private")
    assert "Adjust: #1" not in labels(mc)
    mc.use("Adjust: #1", "Keeler", "1", query="?page=2")
    assert ana.text("#glance .level b") == "5"


def test_harm_to_an_npc_whom_the_players_have_not_met_stays_secret(mc, ana):
    mc.use("New NPC: NPCs", "Rolfball")
    before = ana.source()
    mc.use("Harm: Rolfball", "2-harm")
    assert "2 harm taken" in mc.text("#notebook") and ana.source() == before


def test_a_sheet_is_pasted_whole(mc):
    cy = mc.invite("cy")
    cy.use("Paste a whole sheet: characters", "Snow", SHEET.replace("\n", "\r\n"))
    if asked := cy.select("#asks button"):
        cy.press(asked[0].text())
    assert all(words in cy.text(".sheet") for words in ("1-armor", "scoped rifle 3-harm", "display wear", "+3"))


@pytest.mark.parametrize("topic", ["", "mc", "commands", "seize", "game"])
def test_help_gives_lines_to_tap_and_speaks_of_no_forum(mc, ana, topic):
    for who in (mc, ana):
        who.send(f"help {topic}", "private")
        answer = who.select(".feed > li")[0]
        assert answer.css(".types") and not re.search(r"\btags?\b|thread|private message", answer.text())
