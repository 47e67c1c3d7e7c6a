"""Dice that can be audited: each is fixed by a secret seed, the entry's number and its place in the entry."""

import hashlib
import hmac
from collections.abc import Iterable, Sequence
from itertools import count


def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def die(seed: bytes, entry: int, place: int, sides: int) -> int:
    fair = 2**32 - 2**32 % sides  # values past this would favour the low faces
    draws = (hmac.digest(seed, f"{entry}:{place}:{attempt}".encode(), "sha256") for attempt in count())
    return next(value for draw in draws if (value := int.from_bytes(draw[:4], "big")) < fair) % sides + 1


def digest(rolls: Iterable[tuple[int, int, int, Sequence[int]]]) -> str:
    """One hash of all the rolls made with a seed. Each is (entry, place, sides, dice), in the order they were drawn."""
    lines = (f"{entry}:{place}:{sides}:{','.join(map(str, dice))}\n" for entry, place, sides, dice in rolls)
    return hashlib.sha256("".join(lines).encode()).hexdigest()
