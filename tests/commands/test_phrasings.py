"""What people type before they read the manual runs as they meant it, or is asked about. It is never misread.

A case has `say`, sent `by` an account (ana) in the thread or, with `pm`, in private, after the steps `before`.
It `means` a plain command, or any of a list; the steps `then` bring a hidden effect to light.
With `ask`, nothing may run. `says` lists several phrasings of one case.
A file gives the fewest that must run at once, and the most that may get no right reading.
Cases about finding tags in a post are for the bridge's tests, and are left out here.
"""

import tomllib
from collections import Counter
from contextlib import suppress
from functools import reduce

import pytest

from forum_bridge.rules.model.refusal import Refusal
from tests.commands.playing import FOLDER, TAG, Table, opening

FILES = sorted(path for path in (FOLDER / "phrasings").glob("*.toml") if path.stem != "table")


def outcome(table, case, lines, confirmed=True):
    for line in lines:
        table = table.send(line, case.get("by", "ana"), case.get("pm", False), confirmed)
    for step in case.get("then", ()):
        with suppress(Refusal):
            table = table.step(step)
    return table.outcome()


def verdict(table, case, right, text):
    advice = table.advice(text, case.get("by", "ana"), case.get("pm", False))
    if advice is None:
        return (
            "at once" if outcome(table, case, [text], confirmed=False) in right and not case.get("ask") else "misread"
        )
    if case.get("ask"):
        return "asked"
    return "one answer" if any(outcome(table, case, each.lines) in right for each in advice.readings) else "missed"


def commands_in(case):
    for say in [] if case.get("story") else case.get("says") or [case["say"]]:
        if tag := TAG.fullmatch(say):
            yield tag[1]
        elif "says" in case or (case.get("pm") and "\n" not in say):
            yield say


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_no_phrasing_is_misread_and_most_run_within_one_answer(path):
    verdicts, table = {}, tomllib.loads(path.read_text("utf-8"))
    for case in table["case"]:
        if texts := list(commands_in(case)):
            game = reduce(Table.step, case.get("before", ()), opening())
            means = case.get("means", [])
            right = [outcome(game, case, each.splitlines()) for each in ([means] if isinstance(means, str) else means)]
            verdicts |= {text: verdict(game, case, right, text) for text in texts}
    count = Counter(verdicts.values())
    assert [text for text, got in verdicts.items() if got == "misread"] == []
    assert count["at once"] >= table["least_at_once"]
    assert count["missed"] <= table["most_missed"], [text for text, got in verdicts.items() if got == "missed"]
