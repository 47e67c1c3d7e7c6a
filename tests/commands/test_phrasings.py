"""What people type before they read the manual is understood, or asked about, and never misread.

A case has `say`, sent `by` an account (ana) in the thread or, with `pm`, in private, after the steps `before`.
It `means` a plain command, or any of a list; the steps `then` bring a hidden effect to light.
With `ask`, nothing may run.
Cases about finding tags in a post are for the bridge's tests, and are left out here.
"""

import tomllib
from contextlib import suppress
from functools import reduce

import pytest

from forum_bridge.rules.model.refusal import Refusal
from tests.commands.cases import FOLDER
from tests.commands.playing import TAG, Table, opening

FILES = sorted(path for path in (FOLDER / "phrasings").glob("*.toml") if path.stem != "table")


def outcome(table, case, lines):
    for line in lines:
        table = table.send(line, case.get("by", "ana"), case.get("pm", False))
    for step in case.get("then", ()):
        with suppress(Refusal):
            table = table.step(step)
    return table.outcome()


def verdict(case, text):
    table = reduce(Table.step, case.get("before", ()), opening())
    means = case.get("means", [])
    right = [outcome(table, case, each.splitlines()) for each in ([means] if isinstance(means, str) else means)]
    try:
        got = outcome(table, case, [text])
    except Refusal as refusal:
        nothing = outcome(table, case, [])
        lines = table.offers(refusal, case.get("by", "ana"), case.get("pm", False))
        offered = []
        for line in lines:
            with suppress(Refusal):  # a line for the thread, offered in private
                offered.append(outcome(table, case, [line]))
        is_bad = any(each != nothing for each in offered) and not any(each in right for each in offered)
        return "bad offer" if is_bad else "understood" if case.get("ask") else "asked"
    return "understood" if got in right and not case.get("ask") else "misread"


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_phrasings_are_understood_and_none_is_misread(path):
    verdicts = {}
    for case in tomllib.loads(path.read_text("utf-8"))["case"]:
        tag = TAG.fullmatch(case["say"])
        if not case.get("story") and (tag or (case.get("pm") and "\n" not in case["say"])):
            text = tag[1].replace("\n", ", ") if tag else case["say"]
            verdicts[text] = verdict(case, text)
    assert {text: found for text, found in verdicts.items() if found in ("misread", "bad offer")} == {}
    assert sum(found == "understood" for found in verdicts.values()) >= 0.8 * len(verdicts) > 0
