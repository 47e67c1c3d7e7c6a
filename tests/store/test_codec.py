"""What a release wrote is read whole, and what a newer one wrote is refused.

The golden files hold every kind of event and a snapshot, with every field away from its default. Never edit them.
"""

import json
from dataclasses import fields, is_dataclass

import pytest

from forum_bridge.bridge.referee.editing.matching import Memory
from forum_bridge.rules.model.events import Audience
from forum_bridge.store import Unreadable, codec
from tests.table import FIXTURES

EVENTS = [json.loads(line) for line in (FIXTURES / "stored/events-7b6310e.jsonl").read_text("utf-8").splitlines()]
SNAPSHOT = (FIXTURES / "stored/snapshot-7b6310e.json").read_text("utf-8")
AUDIENCES = {
    "public": Audience("public"),
    "nobody": Audience("nobody"),
    "private 3": Audience("private", ("3",)),
    "secret 2 4": Audience("secret", ("2", "4")),
}
each_event = pytest.mark.parametrize("row", EVENTS, ids=lambda row: row["kind"])


def load(row):
    return codec.load_event(7, row["audience"], row["kind"], row["version"], json.dumps(row["data"]))


def assert_holds(value, data):
    """Compares without the codec, so that a fault in reading can't be hidden by the same fault in writing."""
    if is_dataclass(value):
        names = {each.metadata.get("alias", each.name): each.name for each in fields(value)}
        for key, expected in data.items():
            assert_holds(getattr(value, names[key]), expected)
    elif isinstance(value, dict):
        assert [str(key) for key in value] == list(data)
        assert_holds(tuple(value.values()), data.values())
    elif isinstance(value, tuple):
        for item, expected in zip(value, data, strict=True):
            assert_holds(item, expected)
    else:
        assert (type(value), value) == (type(data), data)


def objects(data):
    """Every JSON object in the data, however deep."""
    if isinstance(data, dict):
        yield data
        yield from objects(list(data.values()))
    elif isinstance(data, list):
        for item in data:
            yield from objects(item)


@each_event
def test_a_released_event_is_read_whole_and_written_the_same(row):
    event = load(row)
    assert (event.entry, event.audience) == (7, AUDIENCES[row["audience"]])
    assert_holds(event.fact, row["data"])
    assert codec.kind_name(type(event.fact)) == row["kind"]
    assert codec.dump_audience(event.audience) == row["audience"]
    assert json.loads(codec.dump(event.fact)) == row["data"]


def test_a_released_snapshot_is_read_whole_and_written_the_same():
    game = codec.load_game(SNAPSHOT)
    assert_holds(game, json.loads(SNAPSHOT))
    assert json.loads(codec.dump(game)) == json.loads(SNAPSHOT)


def test_a_copy_of_a_game_has_every_field_and_shares_nothing_that_can_change():
    game = codec.load_game(SNAPSHOT)
    copy = game.copy()
    assert copy == game
    for each in fields(game):
        value = getattr(game, each.name)
        assert type(value).__hash__ is not None or getattr(copy, each.name) is not value, each.name


@each_event
def test_an_unknown_field_is_refused_at_any_depth(row):
    data = json.loads(json.dumps(row["data"]))
    for inner in list(objects(data)):
        inner["luck"] = ["sealed"]
        with pytest.raises(Unreadable, match="newer release") as caught:
            load(row | {"data": data})
        assert "sealed" not in str(caught.value) and caught.value.__context__ is None
        del inner["luck"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kind": "Blessed"}, "an unknown kind of event, Blessed. It is from a newer release"),
        ({"version": 2}, "an event of version 2. It is from a newer release"),
        ({"audience": "gang 3"}, "an unknown audience. It is from a newer release"),
        ({"audience": "public 3"}, "an unknown audience. It is from a newer release"),
        ({"data": {"name": "Bish", "was": "out", "now": "out", "why": ""}}, "an unknown field, why, in StatusSet"),
        ({"data": {"name": "Bish", "was": "out", "now": "asleep"}}, "an unknown value in StatusSet"),
        ({"data": {"name": "Bish"}}, "a StatusSet that can't be read. It is damaged"),
    ],
)
def test_a_refusal_names_what_is_not_understood(change, message):
    row = next(row for row in EVENTS if row["kind"] == "StatusSet")
    with pytest.raises(Unreadable, match=message):
        load(row | change)


def test_a_snapshot_with_an_unknown_field_is_refused():
    with pytest.raises(Unreadable, match="an unknown field, luck, in Game"):
        codec.load_game(SNAPSHOT.replace('"harm_left":', '"luck":1,"harm_left":'))


def test_what_the_inbox_remembers_of_a_post_keeps_its_names():
    data = {"ran": ["a"], "refused": ["b"], "idle": ["c"], "stand_ins": ["d"], "gone": ["e"], "trapped": ["f"]}
    data["answers"] = ["yes"]
    assert json.loads(Memory.load(json.dumps(data)).dump()) == data
    with pytest.raises(Unreadable, match="newer release"):
        Memory.load(json.dumps(data | {"later": ["g"]}))
