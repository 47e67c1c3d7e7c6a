"""Checks an archive's dice against their seeds, and the seeds against the referee's posts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

from forum_bridge.archive.model import Archive, Roll, Seed
from forum_bridge.rules import dice

_HEX = re.compile(r"(?<![0-9a-f])[0-9a-f]{64}(?![0-9a-f])")
# The whole sentence must match, because the referee may also repeat 64 hex digits that a player typed.
_POSTED_HASH = re.compile(r"^this (?:thread|game).s dice [^\n]{0,100} hash\s([0-9a-f]{64})(?![0-9a-f])", re.MULTILINE)
_MOST_SIDES = 1000


@dataclass
class SeedCheck:
    seed: Seed
    faults: list[str] = field(default_factory=list)
    posted: bool = False  # whether the archive has the post that revealed the seed


@dataclass
class Report:
    seeds: list[SeedCheck]
    strays: list[str]  # a message for each seed that is in the referee's posts but not in the record

    @property
    def faults(self) -> list[str]:
        return [fault for check in self.seeds for fault in check.faults] + self.strays

    @property
    def checked(self) -> int:
        return sum(len(check.seed.rolls) for check in self.seeds if check.seed.seed is not None)

    @property
    def unchecked(self) -> int:
        return sum(len(check.seed.rolls) for check in self.seeds if check.seed.seed is None)

    @property
    def passed(self) -> bool:
        """False if there is a fault, or if there are rolls and none could be checked."""
        return not self.faults and bool(self.checked or not self.unchecked)


@dataclass(frozen=True)
class _Reveal:
    """The post in which the referee revealed a seed."""

    post_id: str
    beside: set[str]  # every 64-digit hex value that was posted with the seed. One of them should be the digest


def verify(archive: Archive) -> Report:
    seeds = archive.game.seeds if archive.game else []
    recorded = {seed.hash for seed in seeds}
    announced, reveals = _posted(archive, recorded)
    checks: list[SeedCheck] = []
    for seed in seeds:
        faults = list(_seed_faults(seed))
        if any(check.seed.hash == seed.hash for check in checks):
            faults.append("This seed is in the record twice.")
        if reveal := reveals.get(seed.hash):
            if seed.seed is None:
                faults.append(f"Post {reveal.post_id} reveals this seed, but the record lacks it.")
            if seed.digest is not None and seed.digest not in reveal.beside:
                faults.append(f"The digest is not the one in post {reveal.post_id}.")
        elif seed.seed is not None and seed.hash not in announced and (announced or reveals):
            faults.append("The referee's posts show other seeds, but not this one.")
        checks.append(SeedCheck(seed, faults, reveal is not None))
    # An archive made without the database has no game record. A hash in its posts is then not a fault, but a seed is.
    shown = (announced if archive.game else {}) | {hashed: reveal.post_id for hashed, reveal in reveals.items()}
    strays = [
        f"Post {post_id} shows a seed that the record lacks, with the hash {hashed}."
        for hashed, post_id in shown.items()
        if hashed not in recorded
    ]
    return Report(checks, strays)


def _posted(archive: Archive, recorded: set[str]) -> tuple[dict[str, str], dict[str, _Reveal]]:
    """What the referee posted, keyed by seed hash: the id of the post with the hash, and the post with the seed."""
    posts = [(post.id, post.text.lower()) for post in archive.posts if post.by_referee]
    announced = {hashed: post_id for post_id, text in posts for hashed in _POSTED_HASH.findall(text)}
    values = [_HEX.findall(text) for _, text in posts]
    reveals: dict[str, _Reveal] = {}
    for index, (post_id, _) in enumerate(posts):
        for value in sorted(values[index]):
            hashed = dice.seed_hash(bytes.fromhex(value))
            if hashed in announced or hashed in recorded:
                beside = set(chain(*values[index : index + 2]))  # a long reply may go on in the next post
                reveals.setdefault(hashed, _Reveal(post_id, beside))
    return announced, reveals


def _seed_faults(seed: Seed) -> Iterator[str]:
    seen: set[tuple[int, int]] = set()  # the entry and position of each die so far
    for roll in seed.rolls:
        places = {(roll.entry, roll.place + index) for index in range(len(roll.dice))}
        if places & seen:
            yield f"Entry #{roll.entry} has the same dice twice."
        seen |= places
    if seed.seed is None:
        if seed.digest is not None:
            yield "The record has this seed's digest, but not the seed."
        return
    if not _HEX.fullmatch(seed.seed):
        yield "The seed is not 64 hex digits."
        return
    secret = bytes.fromhex(seed.seed)
    if dice.seed_hash(secret) != seed.hash:
        yield f"The seed does not match its hash: it gives {dice.seed_hash(secret)}."
        return
    yield from (fault for roll in seed.rolls if (fault := _roll_fault(secret, roll)))
    rows = [(roll.entry, roll.place, roll.sides, roll.dice) for roll in seed.rolls]
    if seed.digest is None:
        yield "The seed is revealed but has no digest, so missing or extra rolls can't be ruled out."
    elif dice.digest(rows) != seed.digest:
        yield "The rolls do not match the digest: a roll was changed, added, removed or moved."


def _roll_fault(secret: bytes, roll: Roll) -> str | None:
    if not 1 <= roll.sides <= _MOST_SIDES:
        return f"Entry #{roll.entry} has dice of {roll.sides} sides, which the referee never rolls."
    right = [dice.die(secret, roll.entry, roll.place + index, roll.sides) for index in range(len(roll.dice))]
    return None if right == roll.dice else f"Entry #{roll.entry} has {roll.dice}, but the seed gives {right}."
