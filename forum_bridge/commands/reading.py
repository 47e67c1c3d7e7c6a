"""Finding a command's verb, and handing the rest to its reader."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from rapidfuzz.distance import OSA

from forum_bridge.commands import mc, players
from forum_bridge.commands.clauses import Clauses, read_choices
from forum_bridge.commands.lexicon import lexicon
from forum_bridge.commands.moves import act
from forum_bridge.commands.words import PICK_WORDS, Vocabulary, Words, checked_name, tidy
from forum_bridge.commands.writing import write
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.moves import Move, Option
from forum_bridge.rules.model.options import is_pick_from, options_named
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.rulebook import Rulebook

LONGEST_COMMAND = 2000
_LONGEST_VERB = 8  # words
_MOST_MENDS = 6
_LEADS = ("i roll to", "roll to", "roll for", "i will", "i am", "i'll", "i", "we", "please", "roll")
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


def _redo(words: Words) -> c.Command:
    head, _, rest = words.rest().partition(":")
    redo = c.Redo(mc.needed(Words(head.strip(), words.vocabulary), "redo"))
    if not rest.strip():
        return redo
    try:
        meant = None if "redo" in words.lower[words.at :] else _read(rest, words.vocabulary)
    except Refusal as refusal:
        line = refusal.line if isinstance(refusal.line, str | None) else write(refusal.line)
        raise Refusal(refusal.cause, line and f"{write(redo)}: {line}") from None
    if not isinstance(meant, c.Act) or meant.move is None:
        raise Refusal("After the colon, give the move as it was meant, like “redo 7: act under fire”.")
    return c.Redo(redo.which, meant)


_VERBS: dict[str, Reader] = {
    **dict.fromkeys(PICK_WORDS, players.pick),
    "contest": players.contest,
    "yield": players.give_way,
    "say": players.say,
    **dict.fromkeys(("spend hold", "spend 1 hold", "spend a hold", "spend your hold", "spend"), players.spend),
    **dict.fromkeys(("fire overwatch", "fire your overwatch"), players.fire),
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
    "archive": _plain(lambda words: c.Archive(mc.address(words))),
    "unarchive": _plain(lambda words: c.Archive(mc.address(words), reopen=True)),
    "add mc": _plain(lambda words: c.AddMc(mc.account(words, "add mc"))),
    "retire": _plain(lambda words: c.Retire(mc.whole_name(words, "retire"))),
    "out": _plain(lambda words: c.Out(mc.whole_name(words, "out"))),
    "clear": _plain(lambda words: c.Clear(mc.whole_name(words, "clear"))),
    "undo": _plain(lambda words: c.Undo(mc.needed(words, "undo"))),
    "redo": _plain(_redo),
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
        if reader := verbs.get(" ".join(said[:count])):
            return reader, ahead[count - 1][1]
    return None


def read(text: str, vocabulary: Vocabulary) -> c.Command:
    """Raises Refusal. The line that it offers, if any, reads."""
    try:
        return _read(text, vocabulary)
    except Refusal as refusal:
        refusal.line = _readable(refusal.line, vocabulary)
        raise


def _readable(line: c.Command | str | None, vocabulary: Vocabulary) -> c.Command | str | None:
    """A correction mends one slip, and the command may have more."""
    for _ in range(_MOST_MENDS):
        if line is None:
            break
        try:
            command = _read(line if isinstance(line, str) else write(line), vocabulary)
        except Refusal as again:
            line = again.line
        else:
            return None if command == c.Show("status", "sheets") else line  # a sheet line with nothing left in it
    return None


def _read(text: str, vocabulary: Vocabulary) -> c.Command:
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
    if reader := _take_verb(words):
        return reader(words, found)
    if answer := _bare_answer(words, found, lexicon(vocabulary.rulebook).lists):
        return answer
    raise _unknown(words)


def _take_verb(words: Words) -> Reader | None:
    start, plain = words.at, _verb(words)
    if plain is None or words.next == "roll":
        for lead in _LEADS:
            words.at = start
            if words.take(lead) and (verb := _verb(words)):
                words.at = verb[1]
                return verb[0]
    words.at = plain[1] if plain else start
    return plain[0] if plain else None


def _speaker(words: Words) -> str:
    words.skip()
    start, end, openers = words.at, words.known(), lexicon(words.vocabulary.rulebook).openers
    # In "as Dan Brown, yield" the name runs on to the comma, but not in "as Dan pick 1, 2".
    comma = next((at for at in range(end, min(end + 3, len(words.lower))) if words.lower[at] in (",", ":")), end)
    probe = words.copy()
    probe.at = end
    if end > start and (comma == end or _verb(probe) or probe.next in (*openers, *_LEADS) or not probe.next.isalpha()):
        words.at = end
        return words.slice(start, end)
    name = words.name("as", lambda: words.next in openers or _verb(words) is not None)
    if not words.skip() and words.at > start + 1:
        words.at = start + 1
        return checked_name(words.slice(start, start + 1))
    return name


def _bare_answer(words: Words, lead: Clauses, lists: Sequence[Sequence[Option]]) -> c.Command | None:
    """The word `pick` is optional, and a bare word answers a question before it is read as a verb."""
    if not lists:
        return None
    try:
        found = read_choices(words.copy(), lead.copy())
    except Refusal:
        return None
    plain = not (found.weapon or found.modifiers or found.orders or found.enemy or found.ally)
    if plain and (any(is_pick_from(found.choices, options) for options in lists) or (found.then and not found.choices)):
        return c.Answer(tuple(found.choices), entry=found.entry, who=found.who, then=found.then)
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
    if words.at == 0 and words.at_known():
        after = words.copy()
        after.at = words.known()
        if _verb(after):
            return Refusal("A command starts with its verb, or with “as” and a character.", f"as {words.text}")
    if re.match(r"\d*d\d+\b", words.next):
        return NotACommand("Dice are thrown with “roll”.", words.without(words.at, words.at, "roll"))
    if len(ahead) <= 6 and words.vocabulary.open:
        try:
            for choice in read_choices(Words(words.text, words.vocabulary), Clauses()).choices:
                options_named(choice.words, words.vocabulary.open[0])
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
