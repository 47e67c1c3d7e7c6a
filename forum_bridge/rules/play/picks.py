"""Reading picks, and counting how many a roll allows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Pick, Side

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
    """Whether this is a run of such words and nothing else."""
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


def named(text: str, options: Sequence[Option]) -> list[Option]:
    """The options that these words name, in order."""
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


def fits(choices: Sequence[Choice], options: Sequence[Option]) -> bool:
    """Whether all of this, read whole, is a pick from these options."""
    try:
        for choice in choices:
            last = named(choice.words, options)[-1]
            if (choice.ally and not last.needs_ally) or (choice.enemy and not last.needs_enemy):
                return False
    except Refusal:
        return False
    return bool(choices)


def read(game: Game, side: Side, choices: Sequence[Choice]) -> tuple[Pick, ...]:
    """A ranking of distinct picks, each with the ally or enemy that its option needs."""
    ranking: dict[str, Pick] = {}
    for choice in choices:
        options = named(choice.words, side.move.options)
        for option in options:
            aimed = option is options[-1]
            ally = cast.present(game, choice.ally) if aimed and choice.ally else side.ally
            enemy = cast.present(game, choice.enemy) if aimed and choice.enemy else None
            if option.needs_ally:
                _check_ally(game, side.character, option, ally, choice)
            if enemy == side.character:
                raise Refusal(f"{enemy} can't be their own enemy.")
            if not option.needs_ally and not (aimed and choice.ally):
                ally = None
            ranking.setdefault(option.name, Pick(option.name, ally, enemy))
    return tuple(ranking.values())


def _check_ally(game: Game, character: str, option: Option, ally: str | None, choice: Choice) -> None:
    if ally is not None and ally != character and (ally in game.sheets or not option.needs_pc):
        return
    whom = "another PC" if option.needs_pc else "an ally"
    cause = f"“{option.name}” is for {whom}: name them with “for”."
    if not (others := cast.other_pcs(game, character)):
        raise Refusal(cause)
    spelt = others[0] if others[0].isalpha() else f'"{names.key(others[0])}"'
    swap = (choice.ally, others[0]) if choice.ally else (choice.words, f"{choice.words} for {spelt}")
    raise Refusal(cause, swap=swap)


def available(game: Game, side: Side) -> list[Option]:
    """The options that the side can pick. One that is for another PC needs there to be one."""
    if side.move.gives_hold:
        return []
    takes = side.band.takes
    return [
        option
        for option in side.move.options
        if option.name not in takes
        and not (option.effects and option.needs_pc and not cast.other_pcs(game, side.character))
    ]


def _count(side: Side, options: Sequence[Option]) -> int:
    band = side.band
    return max(0, min(band.picks + side.extra, len(options) - band.mc_picks))


def allowed(game: Game, side: Side) -> int:
    return _count(side, available(game, side))


def taken(game: Game, side: Side) -> tuple[Pick, ...]:
    """The top of the ranking. When a roll allows every option, the rest are taken unasked."""
    options, takes = available(game, side), side.band.takes
    count = _count(side, options)
    if count < len(options) and not takes:
        return side.ranking[:count]
    picks = {pick.option: pick for pick in side.ranking if pick.option not in takes}
    if count == len(options):
        for option in options:
            if side.ally or not option.needs_ally:
                picks.setdefault(option.name, Pick(option.name, side.ally if option.needs_ally else None))
    return tuple(picks.values())[:count]


def missing(game: Game, side: Side) -> int:
    return allowed(game, side) - len(taken(game, side))


def added(side: Side, picks: Sequence[Pick]) -> Side:
    have = {pick.option for pick in side.ranking}
    return replace(side, ranking=side.ranking + tuple(pick for pick in picks if pick.option not in have))


def in_force(game: Game, side: Side) -> tuple[Pick, ...]:
    """Every pick that works for this side: its own, its band's, and what the MC picked for it."""
    fixed = tuple(Pick(name) for name in side.band.takes)
    return taken(game, side) + fixed + (side.given if side.band.mc_picks else ())
