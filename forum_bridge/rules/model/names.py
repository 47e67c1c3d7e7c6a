"""Finding who or what a typed name means."""

import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA

from forum_bridge.rules.model.refusal import Refusal

LONG_NAME = 8

# Markup and quotes may not survive being copied from a reply, so they never tell two names apart.
_IGNORED = dict.fromkeys(map(ord, '[]"*_~`@\\'))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).translate(_IGNORED).casefold().split())


def same(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and key(one) == key(other)


def is_forced(typed: str) -> bool:
    return len(typed) > 1 and typed[0] == typed[-1] == '"'


def unquoted(typed: str) -> str:
    return typed[1:-1].strip() if is_forced(typed) else typed


def exact(typed: str, names: Iterable[str]) -> str | None:
    wanted = key(typed)
    return next((name for name in names if key(name) == wanted), None)


def near(typed: str, names: Iterable[str]) -> str | None:
    """The name that is one slip of the fingers away, or two for a long name."""
    wanted = key(typed)
    misses = []
    for name in names:
        whole = key(name)
        first = whole.partition(" ")[0]
        for form in (whole, first) if len(first) > 3 else (whole,):
            allowed = 2 if len(form) >= LONG_NAME else 1
            if (edits := OSA.distance(wanted, form, score_cutoff=allowed)) <= allowed:
                misses.append((edits, name))
    return min(misses)[1] if misses else None


def find(typed: str, names: Collection[str], minor: Collection[str] = ()) -> str | None:
    """The one of these names that is meant, or None for a new name.

    A minor name loses a tie between prefixes: "Kee" is Keeler, not Keeler's gang.
    """
    if (found := exact(typed, names)) or is_forced(typed):
        return found
    wanted = key(typed).removeprefix("the ")
    plain = {name: key(name).removeprefix("the ") for name in names}
    for fits in (
        [name for name, text in plain.items() if text == wanted],
        [name for name, text in plain.items() if text.startswith(wanted + " ")],
        [name for name, text in plain.items() if text.startswith(wanted)],
    ):
        fits = [name for name in fits if name not in minor] or fits
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise Refusal(f"“{typed}” could be {listed(fits[:5], 'or')}.", swap=(typed, fits[0]))
    if guess := near(wanted, names):
        raise Refusal(
            f"I don't know “{typed}”. Did you mean {guess}? For a new name, put it in double quotes.",
            swap=(typed, guess),
        )
    return None


def listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def signed(amount: int) -> str:
    return f"{amount:+d}".replace("-", "−")
