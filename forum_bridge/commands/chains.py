"""Several commands in one tag, as in "read a sitch, then go aggro on Dremmer". Each must be read whole."""

from dataclasses import dataclass

from forum_bridge.commands import building, grammar
from forum_bridge.commands.building import Built
from forum_bridge.commands.readings import Reading, Unclear, among
from forum_bridge.commands.rows import Found, Words
from forum_bridge.commands.writing import spell
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

MOST_IN_A_TAG = 8
_MOST_JOINTS = 8  # that are tried as the end of one command
_MOST_TOKENS = 200
_SURE_JOINTS = frozenset((";", "\n", "then"))
_JOINTS = _SURE_JOINTS | {",", ".", "!", "/", "+", "and", "also"}


@dataclass(frozen=True, slots=True)
class _Link:
    fits: list[Built]
    is_set_apart: bool  # from the command before it, by more than a comma or an "and"


def read_chain(words: Words) -> list[c.Command] | None:
    """None if the text is no chain of commands. Raises Refusal."""
    if len(words) > _MOST_TOKENS or not (links := _links(words, 0, "", set())) or len(links) < 2:
        return None
    if len(links) > MOST_IN_A_TAG:
        raise Refusal("That is too many commands for one tag. Give each its own.")
    commands: list[c.Command] = []
    is_unsure = False
    for index, link in enumerate(links):
        try:
            made = building.the_one(link.fits)
        except Refusal as refusal:
            later = [command for each in links[index + 1 :] for command in each.fits[0].commands]
            raise among(refusal, commands, later) from None
        if commands and not _may_follow(commands, made[0], link):
            return None
        if words.vocabulary.by_mc and _is_for_nobody_named(made[0]) and any(map(_names_anyone, links[:index])):
            return None  # it would fall to the MC's own character
        rolls = isinstance(made[0], c.Act | c.RollDice)
        is_unsure |= (
            rolls
            and not link.is_set_apart
            and any(isinstance(each, c.Act | c.RollDice | c.Answer) for each in commands)
        )
        commands += made
    if is_unsure:  # "go aggro on Dremmer, sucker" is one move
        readings = [Reading(tuple(commands)), *(Reading((each,)) for each in commands[:2])]
        raise Unclear("Is that two commands? If so, put “then” between them.", readings)
    return commands


def _is_for_nobody_named(command: c.Command) -> bool:
    return hasattr(command, "who") and command.who is None


def _names_anyone(link: _Link) -> bool:
    return link.fits[0].match.has("listed") or link.fits[0].match.has("everyone")


def _links(words: Words, start: int, subject: str, tried: set[int]) -> list[_Link] | None:
    """The commands from here on, each as long as it can be. `subject`, such as "as Bish, ", holds for them all."""
    if start in tried or len(tried) > 2 * MOST_IN_A_TAG:
        return None
    tried.add(start)
    joints = [
        at for at in range(start + 1, len(words)) if words.tokens[at] in _JOINTS and words.tokens[at - 1] not in _JOINTS
    ]
    for end in reversed([*joints, len(words)][:_MOST_JOINTS]):
        if (start, end) == (0, len(words)) or not (fits := _read(words, start, end, subject)):
            continue
        link = _Link(fits, not _SURE_JOINTS.isdisjoint(_joint_before(words, start)))
        following = next((at for at in range(end, len(words)) if words.tokens[at] not in _JOINTS), None)
        if following is None:
            return [link]
        if rest := _links(words, following, _subject_of(fits[0], words), tried):
            return [link, *rest]
    return None


def _subject_of(built: Built, words: Words) -> str:
    """The MC's "Keeler takes 2 harm and marks xp" is all about Keeler."""
    found = Found(words, built.match.captures)
    if who := next((each.value for each in found.captures if each.name in ("as", "subject")), None):
        return f"as {spell(who)}, "
    named = [each for each in found.captures if each.name == "listed"]
    return f"{' and '.join(spell(each.value) for each in named)} " if named and found.starts_with(named[0]) else ""


def _joint_before(words: Words, start: int) -> list[str]:
    at = start
    while words.token(at - 1) in _JOINTS:
        at -= 1
    return words.tokens[at:start]


def _read(words: Words, start: int, end: int, subject: str) -> list[Built]:
    for text in dict.fromkeys((subject + words.typed(start, end), words.typed(start, end))):
        part = grammar.words_of(text, words.vocabulary)
        if fits := building.sure_readings(part):
            return fits
    return []


def _may_follow(before: list[c.Command], command: c.Command, link: _Link) -> bool:
    """Picks after a move are part of it. "I'm the bait. Bait a trap for Dremmer" names one move twice."""
    if isinstance(command, c.Confirm) or isinstance(before[-1], c.Confirm):
        return False
    if isinstance(command, c.Answer | c.KnowsBetter):
        is_its_own = not any(isinstance(each, c.Act | c.RollDice) for each in before)
        return link.fits[0].match.has("pick") and is_its_own
    unaimed = [each.move for each in before if isinstance(each, c.Act) and not (each.enemy or each.ally)]
    return not (isinstance(command, c.Act) and command.move in unaimed)
