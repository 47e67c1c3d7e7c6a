"""Finding a command's verb, and handing the rest to its reader."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz.distance import OSA

from forum_bridge.commands import mc, players
from forum_bridge.commands.clauses import Clauses, act, read_choices
from forum_bridge.commands.words import PICK_WORDS, Vocabulary, Words, tidy
from forum_bridge.rules import commands as c
from forum_bridge.rules import ending, names, picks, untenable
from forum_bridge.rules.moves import Move, Option
from forum_bridge.rules.refusal import Refusal
from forum_bridge.rules.rulebook import Rulebook

LONGEST_COMMAND = 2000
_LONGEST_VERB = 8  # words
Reader = Callable[[Words, Clauses], c.Command]


class NotACommand(Refusal):
    """Nothing like a command: in a private message, that is only talk."""


def _plain(reader: Callable[[Words], c.Command]) -> Reader:
    return lambda words, _: reader(words)


def _alone(command: c.Command) -> Reader:
    def read_nothing(words: Words, _: Clauses) -> c.Command:
        words.take("please")
        words.end()
        return command

    return read_nothing


_VERBS: dict[str, Reader] = {
    **dict.fromkeys(PICK_WORDS, players.pick),
    "contest": players.contest,
    "yield": players.give_way,
    "say": players.say,
    **dict.fromkeys(("spend hold", "spend 1 hold", "spend a hold", "spend your hold", "spend"), players.spend),
    "fire overwatch": players.fire,
    "roll": players.roll,
    "join": players.join,
    "sheet": players.sheet,
    "mark": players.mark,
    "help": players.help_or_manual,
    "status": _alone(c.Show("status")),
    "moves": _alone(c.Show("moves")),
    "queue": _alone(c.Show("queue")),
    **dict.fromkeys(("end battle", "end the battle"), _alone(c.EndBattle())),
    **dict.fromkeys(("start game", "start a game", "start the game"), _plain(mc.start_game)),
    "add thread": _plain(lambda words: c.AddThread(mc.address(words))),
    "remove thread": _plain(lambda words: c.RemoveThread(mc.address(words))),
    "add mc": _plain(lambda words: c.AddMc(mc.whole_name(words, "add mc"))),
    "retire": _plain(lambda words: c.Retire(mc.whole_name(words, "retire"))),
    "out": _plain(lambda words: c.Out(mc.whole_name(words, "out"))),
    "clear": _plain(lambda words: c.Clear(mc.whole_name(words, "clear"))),
    "undo": _plain(lambda words: c.Undo(mc.needed(words, "undo"))),
    "redo": _plain(lambda words: c.Redo(mc.needed(words, "redo"))),
    "hand": _plain(mc.hand),
    "npc": _plain(mc.npc),
    "enemy": _plain(mc.enemy),
    "approve": _plain(mc.approve),
    "adjust": _plain(mc.adjust),
    "reject": _plain(mc.reject),
    "harm": _plain(mc.harm),
    "heal": _plain(mc.heal),
    "give": _plain(mc.give),
    "set": _plain(mc.setting),
}


@lru_cache(maxsize=16)
def _verbs(rulebook: Rulebook) -> dict[str, Reader]:
    def reader(move: Move) -> Reader:
        return lambda words, found: act(words, move, found)

    moves = {
        " ".join(word for word, _ in Words(form, Vocabulary(rulebook)).ahead(_LONGEST_VERB)): reader(move)
        for move in rulebook.moves.values()
        for form in (move.name, *move.aliases)
    }
    return {**moves, **_VERBS}


def _verb(words: Words) -> tuple[Reader, int] | None:
    verbs, ahead = _verbs(words.vocabulary.rulebook), words.ahead(_LONGEST_VERB)
    said = [word for word, _ in ahead]
    for count in range(len(ahead), 0, -1):
        if reader := verbs.get(" ".join(said[:count]).rstrip("?!")):
            return reader, ahead[count - 1][1]
    return None


def read(text: str, vocabulary: Vocabulary) -> c.Command:
    """Raises Refusal."""
    if len(text) > LONGEST_COMMAND:
        raise Refusal(f"A command has at most {LONGEST_COMMAND:,} characters. Is a closing tag missing?")
    words, found = Words(tidy(text), vocabulary), Clauses()
    if not words.skip():
        raise NotACommand("The tag is empty.", c.Show("help"))
    if words.next == "as":
        words.at += 1
        found.who = _speaker(words)
    found.entry = words.entry()
    if answer := _bare_answer(words, found, vocabulary.open):
        return answer
    start = words.at
    for lead in (None, "roll to", "i roll to", "i", "we", "please"):
        words.at = start
        led = words.take(lead) if lead else words.lower[start : start + 2] != ["roll", "to"]
        if led and (verb := _verb(words)):
            words.at = verb[1]
            return verb[0](words, found)
    words.at = start
    moves = vocabulary.rulebook.moves.values()
    anywhere = (ending.ENDINGS, ending.SPLITS, untenable.OPTIONS, *(move.options for move in moves if move.options))
    if answer := _bare_answer(words, found, anywhere):
        return answer
    raise _unknown(words)


def _speaker(words: Words) -> str:
    words.skip()
    start, end = words.at, words.known()
    if end > start:
        words.at = end
        return words.slice(start, end)
    name = words.name("as", lambda: _verb(words) is not None)
    if not words.skip() and words.at > start + 1:
        words.at = start + 1
        return words.slice(start, start + 1)
    return name


def _bare_answer(words: Words, lead: Clauses, lists: Sequence[Sequence[Option]]) -> c.Command | None:
    """The word `pick` is optional, and a bare word answers a question before it is read as a verb."""
    if not lists:
        return None
    start = words.at
    try:
        found = read_choices(words, replace(lead, choices=[], modifiers=[]))
    except Refusal:
        return None
    finally:
        words.at = start
    plain = not (found.weapon or found.modifiers or found.orders or found.enemy or found.ally)
    if plain and (any(picks.fits(found.choices, options) for options in lists) or (found.then and not found.choices)):
        return c.Answer(tuple(found.choices), found.entry, found.who, found.then)
    return None


def _unknown(words: Words) -> Refusal:
    ahead = words.ahead(_LONGEST_VERB)
    guesses = []
    for verb in _verbs(words.vocabulary.rulebook):
        count = verb.count(" ") + 1
        allowed = 0 if len(verb) < 4 else 1 + len(verb) // 8
        if count <= len(ahead):
            typed = " ".join(word for word, _ in ahead[:count])
            if (edits := OSA.distance(typed, verb, score_cutoff=allowed)) <= allowed:
                guesses.append((-count, edits, verb, ahead[count - 1][1]))
    if guesses:
        _, _, verb, end = min(guesses)
        return Refusal(
            f"I don't know “{words.slice(words.at, end)}”. Did you mean “{verb}”?", words.without(words.at, end, verb)
        )
    if len(ahead) <= 6 and words.vocabulary.open:
        try:
            for choice in read_choices(Words(words.text, words.vocabulary), Clauses()).choices:
                picks.named(choice.words, words.vocabulary.open[0])
        except Refusal as refusal:
            if refusal.swap and any(names.near(word, refusal.swap[1].split()) for word, _ in ahead if len(word) > 3):
                return Refusal(refusal.cause, f"pick {words.text.lower().replace(*refusal.swap)}", secret=True)
    return NotACommand(f"“{words.rest()[:40]}” is not a move or a command that I know.", c.Show("moves"))


def split_game(text: str, games: Collection[str]) -> tuple[str | None, str]:
    """The game that `in Rust Valley:` names, as typed, and the command after it."""
    if not (found := re.match(r"(?i)in (.+)", tidy(text[:LONGEST_COMMAND]))) or len(text) > LONGEST_COMMAND:
        return None, text
    rest = found[1]
    ends = [gap.start() for gap in re.finditer(r"[ ,:]", rest[:70])]
    for end in reversed(ends):
        if names.exact(rest[:end], games):
            return rest[:end], rest[end:].lstrip(" ,:")
    name, colon, command = rest.partition(":")
    return (name.strip(), command.strip()) if colon and len(name) <= 62 and name.strip() else (None, text)
