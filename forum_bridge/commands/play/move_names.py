"""The slots for a move: by its name, an alias, its initials, or an everyday verb that may mean it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from forum_bridge.commands.rows import Words
from forum_bridge.commands.wordings import Wordings, words_in
from forum_bridge.grammar import Hit
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.rulebook import Rulebook

_PLACEHOLDERS = ("someone", "something", "it")
_PREPOSITIONS = ("on", "of", "with", "to", "onto", "over", "for", "at")


@dataclass(frozen=True, slots=True)
class MoveName:
    """A move, and what may or must follow the particular words that named it."""

    name: str
    move: Move = field(compare=False)
    takes_object: bool = False  # "seduce" and "go aggro on" can be followed at once by anyone's name
    needs_object: bool = False  # "read" is a move only in "read someone"
    needs_end: bool = False  # "take" is a move only in "take something by force"
    is_short_alias: bool = False  # an alias of one word, such as "cat", which may be there by chance
    ends_with_of: bool = False  # "keep hold of Marie" fights for Marie, and not against her


@dataclass
class _Index:
    names: Wordings[MoveName] = field(default_factory=Wordings)
    ends: Wordings[set[str]] = field(default_factory=Wordings)  # "by force", and the moves whose names end with it
    initials: dict[str, list[MoveName]] = field(default_factory=dict)
    hints: Wordings[list[MoveName]] = field(default_factory=Wordings)


@lru_cache(maxsize=256)
def _index(rulebook: Rulebook) -> _Index:
    """Index the moves. In a clash, a name beats an alias, and both beat a short form like "read" for "read someone"."""
    index, moves = _Index(), rulebook.moves.values()
    wordings = [(move, move.name) for move in moves] + [(move, alias) for move in moves for alias in move.aliases]
    wordings += [(move, wording) for move in moves for wording in rulebook.game.wordings.get(move.name, ())]
    for move, wording in wordings:
        if said := words_in(wording):
            takes_object = len(said) == 1 or said[-1] in _PREPOSITIONS
            is_short = len(said) == 1 and wording != move.name
            named = MoveName(move.name, move, takes_object, is_short_alias=is_short, ends_with_of=said[-1] == "of")
            index.names.add(wording, named)
    for move, wording in wordings:
        _add_without_placeholder(index, move, words_in(wording))
    for move in moves:
        for initials in {"".join(word[0] for word in said) for said in (move.name.split(), words_in(move.name))}:
            index.initials.setdefault(initials, []).append(MoveName(move.name, move))
        for hint in rulebook.game.hints.get(move.name, ()):
            index.hints.add(hint, []).append(MoveName(move.name, move, takes_object=True))
    return index


def _add_without_placeholder(index: _Index, move: Move, said: tuple[str, ...]) -> None:
    """Index "read someone" as "read", and "take something by force" as "take" with the ending "by force"."""
    at = next((at for at, word in enumerate(said) if at and word in _PLACEHOLDERS), None)
    if at is None:
        return
    if end := said[at + 1 :]:
        index.names.add(said[:at], MoveName(move.name, move, needs_end=True))
        index.ends.add(end, set()).add(move.name)
    else:
        index.names.add(said[:at], MoveName(move.name, move, takes_object=True, needs_object=True))


def move(words: Words, at: int) -> Iterator[Hit]:
    """Matches a move's name, alias or initials. Its options can then be picked later in the text."""
    index = _index(words.vocabulary.every_move)
    for hit in index.names.at(words, at) or _by_initials(index, words, at):
        words.moves_named[hit.value.name] = hit.value.move
        yield hit


def _by_initials(index: _Index, words: Words, at: int) -> list[Hit]:
    """The moves with these initials. "rap" and "bat" are also words, so lower case is accepted only in some places."""
    token = words.tokens[at]
    if len(token) < 2 or token not in index.initials:
        return []
    in_capitals = words.typed(at, at + 1).isupper() and (len(token) > 2 or token not in words.known_words)
    is_no_word = words.token(at + 1) in ("", "vs") or set(token).isdisjoint("aeiou")
    if in_capitals or (len(token) > 2 and (words.loose or is_no_word)):
        return [Hit(at + 1, named) for named in index.initials[token]]
    return []


def move_end(words: Words, at: int) -> list[Hit]:
    """Matches the rest of a move's name after its prize: the "by force" of "seize the truck by force"."""
    return _index(words.vocabulary.every_move).ends.at(words, at)


def hint(words: Words, at: int) -> Iterator[Hit]:
    """Matches an everyday verb, such as "shoot", with a hit for each move that it may mean."""
    hints = _index(words.vocabulary.rulebook).hints
    for end, meant, _ in hints.at(words, at) if words.tokens[at] in hints.by_first_word else ():
        yield from (Hit(end, named, free=True) for named in meant)


def moves_in(words: Words, start: int, end: int) -> list[tuple[int, MoveName]]:
    """The whole names of moves among these tokens, each with where it starts."""
    found: list[tuple[int, MoveName]] = []
    taken_to = start
    for at in range(start, end):
        for hit in move(words, at) if at >= taken_to else ():
            if not (hit.value.needs_object or hit.value.needs_end):
                found.append((at, hit.value))
                taken_to = hit.end
    return found


def is_aimed(move: Move) -> bool:
    """Whether the move is made against someone. That shows in what it does, or in a name such as "read someone"."""
    named = any("someone" in wording.split() for wording in (move.name, *move.aliases))
    told = any("{enemy}" in band.text or "{target}" in band.text for band in move.every_band)
    affects = any("enemy" in (grant.to, grant.against) for grant in move.grants)
    return (
        move.ally != "needed"
        and not move.gives_hold
        and (move.battle or named or told or affects or bool(move.answers) or move.may_deal_harm)
    )


SLOTS = (move, move_end, hint)
