"""Finding which of a move's options some typed words mean."""

import re
from collections.abc import Sequence
from functools import lru_cache

from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.refusal import Refusal

_WORD = re.compile(r"(?:(?<!\w)[+-])?\w+(?:'\w+)*")
# Words that people put around an option's name. They never choose one by being the only one to have them.
_FILLER = frozenset(
    (
        *("a", "an", "the", "to", "of", "or", "it", "in", "on", "i", "we", "you", "my", "your", "their", "them"),
        *("take", "keep", "provide", "enemy", "prey", "please", "also", "then", "option", "come", "back", "from"),
    )
)
# Words that come along when an option is pasted with its description. They are passed over if no option has them.
_GLOSS = frozenset(
    (
        *("act", "against", "allowing", "ally", "ally's", "another", "any", "attack", "attention", "battle", "can"),
        *("carry", "character", "danger", "denying", "direct", "do", "effort", "enemy's", "freely", "game", "get"),
        *("give", "giving", "harm", "if", "inflict", "inflicting", "interference", "leave", "make", "move", "out"),
        *("own", "pc", "reach", "rolls", "that", "they", "within", "yourself"),
    )
)


def is_gloss(text: str) -> bool:
    """Whether this is only a piece of a pasted description, such as "against any enemy"."""
    words = _WORD.findall(text.lower())
    return len(words) > 2 and all(word in _FILLER or word in _GLOSS for word in words)


@lru_cache(maxsize=256)
def _lexicon(options: tuple[tuple[str, ...], ...]) -> tuple[dict[tuple[str, ...], int], dict[str, set[int]]]:
    phrases: dict[tuple[str, ...], int] = {}
    owners: dict[str, set[int]] = {}
    for index, forms in enumerate(options):
        for form in forms:
            words = tuple(_WORD.findall(form))
            phrases.setdefault(words, index)
            for word in words:
                owners.setdefault(word, set()).add(index)
    phrases.update({tuple(_WORD.findall(forms[0])): index for index, forms in enumerate(options)})
    phrases.update({(str(index + 1),): index for index in range(len(options))})
    return phrases, owners


def options_named(text: str, options: Sequence[Option]) -> list[Option]:
    """The options that these words name, in order: "terrible 3" is terrible harm, then the third option."""
    phrases, owners = _lexicon(tuple((option.name, *option.aliases) for option in options))
    words = _WORD.findall(text.lower())
    if words == ["both"] and len(options) == 2:
        return list(options)
    found: list[Option] = []
    at = 0
    while at < len(words):
        ends = range(min(len(words), at + 8), at, -1)
        if end := next((end for end in ends if tuple(words[at:end]) in phrases), None):
            found.append(options[phrases[tuple(words[at:end])]])
            at = end
            continue
        word, at = words[at], at + 1
        gloss = len(words) > 2 and word in _GLOSS and word not in owners and (word != "battle" or "move" in words)
        # "no" belongs to "no extra risk", and must not be passed over in "no terrible harm".
        if word in _FILLER or gloss or (word == "no" and word in owners):
            continue
        if word not in owners:
            raise _unknown(text, options, owners)
        if len(owners[word]) == 1:
            found.append(options[next(iter(owners[word]))])
    if not found:
        raise _unknown(text, options, owners)
    return found


def _unknown(text: str, options: Sequence[Option], owners: dict[str, set[int]]) -> Refusal:
    if not options:
        return Refusal("There is nothing to pick here.")
    telling = {word: options[min(owned)].name for word, owned in owners.items() if len(owned) == 1 and len(word) > 2}
    guesses = [telling[guess] for word in text.lower().split()[:8] if (guess := names.near(word, telling))]
    menu = ", ".join(f"{number} {option.name}" for number, option in enumerate(options, 1))
    return Refusal(
        f"“{text[:60]}” names none of the options: {menu}.",
        swap=(text, " ".join(dict.fromkeys(guesses)) or options[0].name),
    )


def is_pick_from(choices: Sequence[Choice], options: Sequence[Option]) -> bool:
    """Whether all of this, read whole, is a pick from these options."""
    try:
        for choice in choices:
            last = options_named(choice.words, options)[-1]
            if (choice.ally and not last.needs_ally) or (choice.enemy and not last.needs_enemy):
                return False
    except Refusal:
        return False
    return bool(choices)
