"""What people type before they read the manual is understood, or asked about, and never misread.

A case has `say`, sent `by` an account (ana) in the thread or, with `pm`, in private, after the steps `before`.
It `means` a plain command, or any of a list; the steps `then` bring a hidden effect to light.
With `ask`, nothing may run. `says` lists several phrasings of one case.
A clear phrasing that does not run has `gets`: "corrected" if it is offered the right line, or else "refused".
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


def verdict(table, case, right, text):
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
        if is_bad or case.get("ask"):
            return "bad offer" if is_bad else "understood"
        return "corrected" if any(each != nothing for each in offered) else "refused"
    return "understood" if got in right and not case.get("ask") else "misread"


def commands_in(case):
    for say in [] if case.get("story") else case.get("says") or [case["say"]]:
        if tag := TAG.fullmatch(say):
            yield tag[1].replace("\n", ", ")
        elif "says" in case or (case.get("pm") and "\n" not in say):
            yield say


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_each_phrasing_gets_its_verdict(path):
    got, wanted = {}, {}
    for number, case in enumerate(tomllib.loads(path.read_text("utf-8"))["case"]):
        if texts := list(commands_in(case)):
            table = reduce(Table.step, case.get("before", ()), opening())
            means = case.get("means", [])
            right = [outcome(table, case, each.splitlines()) for each in ([means] if isinstance(means, str) else means)]
            got |= {(number, text): verdict(table, case, right, text) for text in texts}
            wanted |= {(number, text): case.get("gets", "understood") for text in texts}
    assert got
    assert got == wanted
