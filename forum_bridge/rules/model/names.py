"""Matching a typed name to a known one, and putting names and numbers into sentences."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from forum_bridge.rules.model.refusal import Refusal

LONG_NAME = 5  # letters. A name this long may have two typos, and a shorter one only one

# Markup and quotes may not survive being copied from a reply, so they never tell two names apart.
_IGNORED = dict.fromkeys(map(ord, '[]"*_~`@\\'))
_SEPARATORS = dict.fromkeys(map(ord, " '-.,"))
_SMALL_WORDS = frozenset(("the", "a", "an", "of", "in", "on", "at", "to", "for", "and", "with", "from", "gang"))


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """The form in which names are compared: without case, markup or extra spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).translate(_IGNORED).casefold().split())


def same(one: str | None, other: str | None) -> bool:
    return one is not None and other is not None and key(one) == key(other)


def is_forced(typed: str) -> bool:
    """Whether a name is in double quotes, which means that it must not be completed or corrected."""
    return len(typed) > 1 and typed[0] == typed[-1] == '"'


def unquoted(typed: str) -> str:
    return typed[1:-1].strip() if is_forced(typed) else typed


def exact(typed: str, names: Iterable[str]) -> str | None:
    wanted = key(typed)
    return next((name for name in names if key(name) == wanted), None)


@lru_cache(maxsize=4096)
def squashed(name: str) -> str:
    """A looser key, so that "Dog Head", "doghead" and "the Dog-Head" all match."""
    return key(name).removeprefix("the ").translate(_SEPARATORS)


def words_of(name: str) -> list[str]:
    """The words of a name that identify someone. Possessives stay whole, so "Joe's Girl" does not match Joe."""
    return [squashed(word) for word in key(name).split() if word not in _SMALL_WORDS and not word.isdecimal()]


@lru_cache(maxsize=4096)
def beginnings(name: str) -> tuple[str, ...]:
    """The ways to shorten a name from its end: "Old Rolf the Red" gives "Old", "Old Rolf" and the whole name."""
    words = name.split()
    ends = [end for end in range(1, len(words)) if words_of(words[end - 1])]
    return (*(" ".join(words[:end]).rstrip(",") for end in ends), name)


def slips(typed: str, form: str) -> int | None:
    """The number of typos between two names, or None if it is over two (over one, for a short name)."""
    allowed = 2 if len(form) >= LONG_NAME else 1
    edits = OSA.distance(typed, form, score_cutoff=allowed)
    return edits if edits <= allowed else None


def near(typed: str, names: Iterable[str]) -> str | None:
    """The closest name that `typed` may be a typo for, whether of the whole name or of one of its words."""
    wanted = key(typed)
    misses = [
        (edits, name)
        for name in names
        for form in (key(name), *(word for word in key(name).split() if len(word) > 3))
        if (edits := slips(wanted, form)) is not None
    ]
    return min(misses)[1] if misses else None


def find(typed: str, names: Collection[str], minor: Collection[str] = ()) -> str | None:
    """The name in `names` that `typed` means, or None if it is new. Raises Refusal if it is ambiguous or a typo.

    A name in `minor` loses a tie: "Kee" is Keeler, not Keeler's gang.
    """
    if (found := exact(typed, names)) or is_forced(typed):
        return found
    wanted = key(typed).removeprefix("the ")
    plain = {name: key(name).removeprefix("the ") for name in names}
    for fits in (
        [name for name in names if squashed(name) == squashed(typed)],
        [name for name, text in plain.items() if text.startswith(wanted + " ")],
        [name for name, text in plain.items() if text.startswith(wanted)],
        [name for name in names if squashed(typed) in words_of(name) or plain[name].endswith(" " + wanted)],
    ):
        fits = [name for name in fits if name not in minor] or fits
        if len(fits) == 1:
            return fits[0]
        if fits:
            raise unclear(typed, fits)
    if guess := near(wanted, names):
        raise misspelt(typed, guess)
    return None


def unclear(typed: str, fits: Sequence[str]) -> Refusal:
    return Refusal(f"“{typed}” could be {listed(fits[:5], 'or')}.", swap=(typed, *fits[:5]))


def misspelt(typed: str, guess: str) -> Refusal:
    cause = f"I don't know “{typed}”. Did you mean {guess}? A new name goes in double quotes."
    return Refusal(cause, swap=(typed, guess, f'"{typed}"'))


def may_be_plural(name: str) -> bool:
    """Whether a name looks plural. "Jones" does too, so replies use a wording that suits singular and plural."""
    return key(name).partition(" of ")[0].endswith(("s", "men", "people", "folk", "children")) or " and " in name


def listed(words: Iterable[str], joint: str = "and") -> str:
    *most, last = list(words) or [""]
    return f"{', '.join(most)} {joint} {last}" if most else last


def signed(amount: int) -> str:
    return f"{amount:+d}".replace("-", "−")
