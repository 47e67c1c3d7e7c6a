"""Dice that can be audited: each is fixed by a secret seed, the entry's number and its place in the entry."""

import hashlib
import hmac
from itertools import count


def seed_hash(seed: bytes) -> str:
    return hashlib.sha256(seed).hexdigest()


def die(seed: bytes, entry: int, place: int, sides: int) -> int:
    fair = 2**32 - 2**32 % sides  # values past this would favour the low faces
    draws = (hmac.digest(seed, f"{entry}:{place}:{attempt}".encode(), "sha256") for attempt in count())
    return next(value for draw in draws if (value := int.from_bytes(draw[:4], "big")) < fair) % sides + 1
