"""The present forms of an English word."""

from functools import lru_cache

_IRREGULAR = {
    "be": ("am", "is", "are", "'m", "'s", "'re", "being"),
    "have": ("has", "having", "'ve"),
    "die": ("dies", "dying"),
    "will": ("'ll",),
    "would": ("'d",),
    "go": ("goes", "going", "goin'"),
    "do": ("does", "doing"),
}
_NEVER_INFLECTED = frozenset(("the", "not", "new", "her", "his", "out", "for", "and", "but", "all", "with", "off"))


@lru_cache(maxsize=4096)
def forms(word: str) -> frozenset[str]:
    """The forms of "seize" are seize, seizes and seizing. There is no past tense: "I seized it" may be only story."""
    if word in _IRREGULAR:
        return frozenset((word, *_IRREGULAR[word]))
    if len(word) < 3 or not word.isalpha() or word in _NEVER_INFLECTED:
        return frozenset((word,))
    if word.endswith(("s", "x", "sh", "ch", "o")):
        plural = f"{word}es"
    elif word[-1] == "y" and word[-2] not in "aeiou":
        plural = f"{word[:-1]}ies"
    else:
        plural = f"{word}s"
    roots = (word[:-1],) if word[-1] == "e" and word[-2] != "e" else (word, word + word[-1])
    return frozenset((word, plural, *(root + ending for root in roots for ending in ("ing", "in'"))))
