"""Reads several commands in one tag, as in "read a sitch, then go aggro on Dremmer".

The text is split at separators, such as ";" and "and". Each piece is a link of the chain, and every link must read as a
command.
"""

from dataclasses import dataclass

from forum_bridge.commands import building, tables
from forum_bridge.commands.building import Built
from forum_bridge.commands.readings import Reading, Unclear, among
from forum_bridge.commands.rows import Found, Words
from forum_bridge.commands.writing import spell
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

MOST_IN_A_TAG = 8
_MOST_SEPARATORS = 8  # only this many separators after a command's start are tried as its end
_MOST_TOKENS = 200
_STRONG_SEPARATORS = frozenset((";", "\n", "then"))
_SEPARATORS = _STRONG_SEPARATORS | {",", ".", "!", "/", "+", "and", "also"}


@dataclass(frozen=True, slots=True)
class _Link:
    fits: list[Built]  # the ways in which this piece of the text can be read
    is_set_apart: bool  # whether ";", "then" or a new line comes between it and the command before it


def read_chain(words: Words) -> list[c.Command] | None:
    """The commands in the chain, or None if the text is not one. Raises Refusal if a link is unclear or refused."""
    if len(words) > _MOST_TOKENS or not (links := _links(words, 0, 0, "", set())) or len(links) < 2:
        return None
    if len(links) > MOST_IN_A_TAG:
        raise Refusal("That is too many commands at once. Send each by itself.")
    commands: list[c.Command] = []
    is_unsure = False
    for index, link in enumerate(links):
        try:
            made = building.agreed_commands(link.fits)
        except Refusal as refusal:
            later = [command for each in links[index + 1 :] for command in each.fits[0].commands]
            raise among(refusal, commands, later) from None
        if commands and not _may_follow(commands, made[0], link):
            return None
        follows_names = any(each.fits[0].match.has("listed", "everyone") for each in links[:index])
        if words.vocabulary.by_mc and follows_names and hasattr(made[0], "who") and made[0].who is None:
            return None  # it would apply to the MC's own PC, but probably means those named earlier in the tag
        if isinstance(made[0], c.Act | c.RollDice) and not link.is_set_apart:
            is_unsure |= any(isinstance(each, c.Act | c.RollDice | c.Answer) for each in commands)
        commands += made
    if is_unsure:  # "go aggro on Dremmer, sucker" is probably one move, though "sucker" also names a move
        readings = [Reading(tuple(commands)), *(Reading((each,)) for each in commands[:2])]
        raise Unclear("Is that two commands? If so, put “then” between them.", readings)
    return commands


def _links(words: Words, last_end: int, start: int, subject: str, tried: set[int]) -> list[_Link] | None:
    """Split the text from token `start` into commands, each as long as it can be. None if that can't be done.

    The previous command ended at token `last_end`. Its `subject`, such as "as Bish, ", applies to this one too.
    `tried` has the values of `start` that were already searched, so that none is searched twice.
    """
    if start in tried or len(tried) > 2 * MOST_IN_A_TAG:
        return None
    tried.add(start)
    separators = [
        at
        for at in range(start + 1, len(words))
        if words.tokens[at] in _SEPARATORS and words.tokens[at - 1] not in _SEPARATORS
    ]
    for end in reversed([*separators, len(words)][:_MOST_SEPARATORS]):
        if (start, end) == (0, len(words)) or not (fits := _read(words, start, end, subject)):
            continue
        link = _Link(fits, not _STRONG_SEPARATORS.isdisjoint(words.tokens[last_end:start]))
        following = next((at for at in range(end, len(words)) if words.tokens[at] not in _SEPARATORS), None)
        if following is None:
            return [link]
        if rest := _links(words, end, following, _subject_of(fits[0], words), tried):
            return [link, *rest]
    return None


def _subject_of(built: Built, words: Words) -> str:
    """The text to put before the next command, so that in "Keeler takes 2 harm and marks xp" Keeler marks the xp."""
    found = Found(words, built.match.captures)
    if subjects := found.captured("as", "subject"):
        return f"as {spell(subjects[0].value)}, "
    named = found.captured("listed")
    return f"{' and '.join(spell(each.value) for each in named)} " if named and found.starts_with(named[0]) else ""


def _read(words: Words, start: int, end: int, subject: str) -> list[Built]:
    """Read these tokens as one command: with the previous command's subject if that fits, or else without it."""
    for text in dict.fromkeys((subject + words.typed(start, end), words.typed(start, end))):
        part = tables.words_of(text, words.vocabulary)
        if fits := building.sure_readings(part):
            return fits
    return []


def _may_follow(before: list[c.Command], command: c.Command, link: _Link) -> bool:
    """Whether this is really a further command, and not a part of those before it.

    Picks that follow a roll belong to that roll. "I'm the bait. Bait a trap for Dremmer" is one move, named twice.
    A "yes" or "no" is never part of a chain.
    """
    if isinstance(command, c.Confirm) or isinstance(before[-1], c.Confirm):
        return False
    if isinstance(command, c.Answer | c.KnowsBetter):
        follows_no_roll = not any(isinstance(each, c.Act | c.RollDice) for each in before)
        return link.fits[0].match.has("pick") and follows_no_roll
    unaimed = [each.move for each in before if isinstance(each, c.Act) and not (each.enemy or each.ally)]
    return not (isinstance(command, c.Act) and command.move in unaimed)
