"""The stored format changes only by addition."""

from dataclasses import field, make_dataclass
from typing import Literal

import pytest

from forum_bridge.rules.model.stored import stored
from tests.store import pin

NAME, SIZE = ("name", str), ("size", Literal["small", "large"], "small")


def gang(*fields):
    return set(pin.describe(make_dataclass("Anything", fields), "Gang"))


def test_nothing_that_was_stored_has_changed():
    assert pin.breaks(pin.pinned(), pin.current()) == []


def test_every_addition_is_pinned():
    assert pin.current() - pin.pinned() == set(), f"Run {pin.COMMAND}"


@pytest.mark.parametrize(
    ("fields", "first"),
    [
        ([("title", str), SIZE], "gone or changed: Gang.name is required"),
        ([("name", int), SIZE], "gone or changed: Gang.name: str"),
        ([("name", tuple[str, ...]), SIZE], "gone or changed: Gang.name: str"),
        ([NAME], 'gone or changed: Gang.size = "small"'),
        ([NAME, ("size", Literal["small", "large"], "large")], 'gone or changed: Gang.size = "small"'),
        ([NAME, ("size", Literal["small", "big"], "small")], 'gone or changed: Gang.size: "large"'),
        ([NAME, ("armor", int), SIZE], "needs a default: Gang.armor is required"),
    ],
)
def test_a_change_that_would_misread_old_rows_is_a_break(fields, first):
    assert pin.breaks(gang(NAME, SIZE), gang(*fields))[0] == first


@pytest.mark.parametrize(
    "fields",
    [
        [NAME, SIZE, ("armor", int, 0)],
        [NAME, ("size", Literal["small", "medium", "large"], "small")],
        [("name", str | None), SIZE],
        [("title", str, field(metadata={"alias": "name"})), SIZE],
    ],
)
def test_an_addition_or_an_aliased_rename_is_no_break(fields):
    assert pin.breaks(gang(NAME, SIZE), gang(*fields)) == []


def test_the_command_will_not_pin_a_break(tmp_path, monkeypatch):
    monkeypatch.setattr(pin, "PINNED", tmp_path / "format.txt")
    pin.PINNED.write_text("Sheet.luck = 0\n")
    with pytest.raises(SystemExit, match=r"gone or changed: Sheet\.luck = 0"):
        pin.main()
    assert pin.PINNED.read_text() == "Sheet.luck = 0\n"


def test_a_stored_name_cannot_be_taken_twice():
    with pytest.raises(TypeError, match="Two records are stored as Sheet"):
        stored("Sheet")(type("Other", (), {}))
