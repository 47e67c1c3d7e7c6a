"""Finding which of a move's options some typed words mean."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_WORD = re.compile(r"(?:(?<!\w)[+-])?\w+(?:'\w+)*")
_LONGEST_PHRASE = 10  # words
_SURE_TYPO = 6  # letters: a shorter word is too often one slip from another


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, _WORD.findall(text.lower())))


# Words that people put around an option's name. They never choose one by being the only one to have them.
_FILLER = frozenset(
    _stems(
        "prefer a an the to of or it in on i we you my your their them him her his she he they me take keep provide "
        "enemy prey please also then option number come back from with will i'll i'd i'm she'll he'll want like go "
        "let's do deal just too as well that this some and is be"
    )
)
# "What are you really feeling?" does not ask "what they want of me" as well.
_QUESTION_WORDS = frozenset(_stems("what what's who who's which where how"))
# Words that come along when an option is pasted with its description. They are passed over if no option has them.
_GLOSS = frozenset(
    _stems(
        "act against allowing ally ally's another any attack attention can carry character danger denying direct "
        "effort enemy's freely game get give harm if inflict interference leave make move out own pc reach rolls "
        "within yourself myself herself himself"
    )
)


@dataclass(frozen=True)
class _Index:
    exact: dict[str, int]  # each name and number, as it is written
    phrases: dict[tuple[str, ...], int]  # each name, alias, description and number, in stems
    owners: dict[str, set[int]]  # the options in whose names and aliases each stem is
    spellings: dict[str, str]  # the long words of those, each with its stem


@dataclass(frozen=True, slots=True)
class Reading:
    """What some words make of a list of options."""

    options: tuple[Option, ...]
    unknown: tuple[str, ...]  # words that are neither an option's nor filler


@lru_cache(maxsize=256)
def _index(options: tuple[tuple[str, ...], ...]) -> _Index:
    """Each option is given as its description, then its name and its aliases."""
    phrases: dict[tuple[str, ...], int] = {}
    owners: dict[str, set[int]] = {}
    spellings: dict[str, str] = {}
    for number, (_, *forms) in enumerate(options):
        for form in forms:
            phrases.setdefault(_stems(form), number)
            for word in _WORD.findall(form):
                owners.setdefault(stem(word), set()).add(number)
                if len(word) >= _SURE_TYPO:
                    spellings[word] = stem(word)
    for number, (text, name, *_) in enumerate(options):
        if len(_stems(text)) > 1:
            phrases.setdefault(_stems(text), number)
        phrases[_stems(name)] = phrases[(str(number + 1),)] = number
    exact = {text: phrases[_stems(text)] for number, forms in enumerate(options, 1) for text in (forms[1], str(number))}
    return _Index(exact, phrases=phrases, owners=owners, spellings=spellings)


def _corrected(word: str, index: _Index) -> str:
    """A word's stem or, for a sure typo, that of the option's word."""
    root = stem(word)
    if root in index.owners or root in _FILLER or root in _GLOSS or len(word) < _SURE_TYPO - 1:
        return root
    close = {each for form, each in index.spellings.items() if form[0] == word[0] and names.slips(word, form) == 1}
    return close.pop() if len(close) == 1 else root


def reading(text: str, options: Sequence[Option]) -> Reading:
    """The options that these words name, in order: "terrible 3" is terrible harm, then the third option."""
    index = _index(tuple([option.wordings for option in options]))
    if text in index.exact:
        return Reading((options[index.exact[text]],), ())
    typed = _WORD.findall(text.lower())
    if typed == ["both"] and len(options) == 2:
        return Reading(tuple(options), ())
    words = tuple(_corrected(word, index) for word in typed)
    found, unknown, at = [], [], 0
    while at < len(words):
        word, ends = words[at], range(min(len(words), at + _LONGEST_PHRASE), at, -1)
        is_amount = word.isdecimal() and words[at + 1 : at + 2] == ("harm",) and len(words) == at + 2
        if not is_amount and (end := next((end for end in ends if words[at:end] in index.phrases), None)):
            found.append(options[index.phrases[words[at:end]]])
            at = end
            continue
        owners = index.owners.get(word, set())
        gloss = len(words) > 2 and not owners and (word in _GLOSS or words[at : at + 2] == ("battl", "mov"))
        # "no" belongs to "no extra risk", and must not be passed over in "no terrible harm".
        opens_a_question = word in _QUESTION_WORDS and len(words) > 1
        if word in _FILLER or gloss or (owners and (word == "no" or opens_a_question)):
            pass
        elif not owners:
            unknown.append(typed[at])
        elif len(owners) == 1:
            found.append(options[min(owners)])
        at += 1
    return Reading(tuple(found), tuple(unknown))


def is_gloss(text: str) -> bool:
    """Whether this is only a piece of a pasted description, such as "against any enemy"."""
    words = _stems(text)
    return len(words) > 2 and all(word in _FILLER or word in _GLOSS for word in words)


def options_named(text: str, options: Sequence[Option]) -> list[Option]:
    """Like `reading`, but every word must be understood."""
    read = reading(text, options)
    if read.unknown or not read.options:
        raise _unknown(text, options)
    return list(read.options)


def menu(options: Sequence[Option]) -> str:
    return ", ".join(f"{number} {option.name}" for number, option in enumerate(options, 1))


def _unknown(text: str, options: Sequence[Option]) -> Refusal:
    if not options:
        return Refusal("There is nothing to pick here.")
    cause = f"“{text[:60]}” names none of the options: {menu(options)}."
    if text.isdecimal() and len(set(text)) == len(text) > 1 and all(0 < int(each) <= len(options) for each in text):
        return Refusal(cause, swap=(text, ", ".join(text)))
    forms = {form: option.name for option in options for form in (option.name, *option.aliases)}
    guess = names.near(text, forms) if len(text) > 3 and not reading(text, options).options else None
    telling = guess and len(reading(guess, options).options) > 0 and text.lower() not in guess.split()
    return Refusal(cause, swap=(text, forms[guess] if guess else options[0].name), example=not telling)


def is_pick_from(choices: Sequence[Choice], options: Sequence[Option]) -> bool:
    """Whether all of this, read whole, is a pick from these options."""
    for choice in choices:
        read = reading(choice.words, options)
        if read.unknown or not read.options:
            return False
        last = read.options[-1]
        if (choice.ally and not last.needs_ally) or (choice.enemy and not last.needs_enemy):
            return False
    return bool(choices)
