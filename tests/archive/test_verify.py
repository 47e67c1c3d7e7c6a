from pathlib import Path

import pytest

from forum_bridge.archive import json_file
from forum_bridge.archive.model import Roll, Seed
from forum_bridge.archive.verify import verify
from forum_bridge.rules import dice

SAMPLE = Path(__file__).parents[2] / "fixtures/archives/version-1.json"


@pytest.fixture
def archive():
    with SAMPLE.open("rb") as file:
        return json_file.load(file)


def true_roll(seed, entry):
    return Roll(entry=entry, place=0, sides=6, dice=[dice.die(bytes.fromhex(seed.seed), entry, 0, 6)])


def drop_and_redigest(seed):
    seed.rolls.pop()
    seed.digest = dice.digest((roll.entry, roll.place, roll.sides, roll.dice) for roll in seed.rolls)


def test_an_untouched_archive_passes(archive):
    report = verify(archive)
    assert (report.passed, report.checked, report.faults) == (True, 4, [])


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda seed: setattr(seed.rolls[0], "dice", [7, 7]), "Entry #2 has [7, 7]"),
        (lambda seed: setattr(seed.rolls[0], "sides", 2**40), "Entry #2 has dice of"),
        (lambda seed: setattr(seed.rolls[0], "sides", 0), "Entry #2 has dice of"),
        (lambda seed: seed.rolls.pop(), "do not match the digest"),
        (lambda seed: seed.rolls.pop(2), "do not match the digest"),
        (lambda seed: seed.rolls.append(true_roll(seed, 9)), "do not match the digest"),
        (lambda seed: seed.rolls.append(seed.rolls[0]), "Entry #2 has the same dice twice"),
        (lambda seed: seed.rolls.reverse(), "do not match the digest"),
        (lambda seed: setattr(seed, "seed", "ab" * 32), "does not match its hash"),
        (lambda seed: setattr(seed, "seed", "xyz"), "not 64 hex digits"),
        (lambda seed: setattr(seed, "digest", None), "has no digest"),
        (lambda seed: seed.__init__(hash=seed.hash, seed=None, digest=None, rolls=[]), "Post 4 reveals this seed"),
        (drop_and_redigest, "not the one in post 4"),
    ],
)
def test_a_change_is_named(archive, change, fault):
    change(archive.game.seeds[0])
    report = verify(archive)
    assert not report.passed
    assert fault in " ".join(report.faults)


def test_a_seed_that_was_never_posted_fails(archive):
    other = {"hash": dice.seed_hash(bytes(32)), "seed": "00" * 32, "digest": dice.digest([]), "rolls": []}
    archive.game.seeds.append(Seed(**other))
    assert verify(archive).faults == ["The referee's posts show other seeds, but not this one."]


def test_removing_the_record_fails_only_once_a_seed_is_revealed(archive):
    archive.game = None
    assert not verify(archive).passed
    archive.posts.pop()
    assert verify(archive).passed


def test_other_hex_is_no_seed(archive):
    archive.posts[1].html = f"SHA-256 hash {'cd' * 32}"
    archive.posts[0].html += f"<br>Keeler: This thread's dice have the SHA-256 hash {'ef' * 32}"
    assert verify(archive).passed


@pytest.mark.parametrize("places", [(0, 6), (0, 2, 6), (0, 2, 6, 9)])
def test_the_missing_roll_of_one_who_joined_a_conflict_is_noticed(archive, places):
    seed = archive.game.seeds[0]
    secret = bytes.fromhex(seed.seed)
    for place in places:
        values = [dice.die(secret, 9, place + index, 6) for index in range(2)]
        seed.rolls.append(Roll(entry=9, place=place, sides=6, dice=values))
    seed.digest = dice.digest((roll.entry, roll.place, roll.sides, roll.dice) for roll in seed.rolls)
    seed.rolls.pop()
    assert any("do not match the digest" in fault for fault in verify(archive).faults)
