"""English words without their endings, so that any form of a name finds it."""

from functools import lru_cache

_IRREGULAR = {
    "&": "and",
    **{"manipulation": "manipulat", "seduction": "seduc", "interference": "interfer", "seizure": "seiz"},
    **dict.fromkeys(("defense", "defence"), "defend"),
    **dict.fromkeys(("i'm", "im", "you're", "we're", "she's", "he's", "am", "is", "are", "being"), "be"),
    **dict.fromkeys(("goes", "going", "went"), "go"),
    **dict.fromkeys(("does", "doing", "did"), "do"),
    **{"kept": "keep", "fought": "fight", "stood": "stand", "laid": "lay", "took": "tak", "taken": "tak"},
    **{"gave": "giv", "spent": "spend", "chose": "choos", "shot": "shoot", "dealt": "deal", "broke": "break"},
    **{"got": "get", "lost": "los", "paid": "pay", "drew": "draw", "using": "use", "uses": "use", "used": "use"},
    **{"dying": "die", "dies": "die", "died": "die", "armour": "armor", "added": "add", "adding": "add"},
}


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """What the forms of a word share: "seize", "seizes", "seized" and "seizing" all give "seiz"."""
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    for ending in ("ing", "in'", "ed", "es", "s", "e"):
        root = word.removesuffix(ending)
        if root != word and len(root) > 2 and not word.endswith(("ss", "'s")):
            doubled = ending in ("ing", "ed") and root[-1] == root[-2] and root[-1] not in "lsf"
            return root[:-1] if doubled else root
    return word
