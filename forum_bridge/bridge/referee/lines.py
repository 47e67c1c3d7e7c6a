"""Works out what the untagged lines of a post or message are: commands, answers or talk."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace

from forum_bridge.bridge.referee.rehearsal import Rehearsal
from forum_bridge.bridge.tags import Written
from forum_bridge.commands import NotACommand, Unclear, Vocabulary, is_an_answer, is_courtesy, read_all, split_game
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.turn import Context

_MOST_LINES = 10  # the most lines that are joined into one answer
_NO_AND_MORE = re.compile(r"(?is)(?:no|nope)[,.!;:]\s+(\w.*)")


def join_pick_lines(found: list[Written], vocabulary: Vocabulary) -> list[Written]:
    """Joins picks that are on consecutive lines, as in a bulleted list, into one answer."""
    joined: list[Written] = []
    for written in found:
        last = joined[-1] if joined and not (written.tagged or joined[-1].tagged) else None
        if (
            last
            and last.text.count("\n") < _MOST_LINES
            and is_an_answer(both := f"{last.text}\n{written.text}", vocabulary)
        ):
            joined[-1] = Written(both, tagged=False)
        else:
            joined.append(written)
    return joined


def split_leading_no(found: list[Written]) -> list[Written]:
    """Splits "No, I meant read a sitch" in two: a "no" to the open question, and then a new command."""
    if not (found and (said := _NO_AND_MORE.fullmatch(found[0].text))):
        return found
    return [replace(found[0], text="no"), replace(found[0], text=said[1]), *found[1:]]


@dataclass
class Classified:
    """The untagged lines of a message. Greetings, and commands that only look something up, are left out."""

    commands: list[Written] = field(default_factory=list)
    answers: list[Written] = field(default_factory=list)  # lines that say "yes"
    talk: list[Written] = field(default_factory=list)  # chat, and any line that is not understood


def classify(found: list[Written], game: Game, context: Context) -> Classified:
    """Sorts the lines by rehearsing them in order, so that a line can name an NPC that an earlier line creates.

    The rehearsal uses stand-in dice, so its commands are thrown away. A line that runs is read again in the real game.
    """
    lines, rehearsal = Classified(), Rehearsal(game, context)
    for written in found:
        vocabulary = rehearsal.vocabulary
        if is_courtesy(written.text, vocabulary):
            continue
        named, text = split_game(written.text, [game.name])
        is_this_game = bool(game.name) and (named is None or names.same(named, game.name))
        try:
            commands = read_all(text, vocabulary)
        except Refusal as refusal:
            is_unclear = isinstance(refusal, Unclear) and is_this_game and not rehearsal.has_stopped
            if not written.tagged and (is_unclear or isinstance(refusal, NotACommand)):
                lines.talk.append(written)
            continue
        for command in commands if is_this_game else ():
            rehearsal.has_stopped |= isinstance(command, c.Archive | c.Confirm | c.StartGame)
            with suppress(Refusal):
                rehearsal.play(command)
        if written.tagged:
            continue
        if isinstance(answer := commands[0], c.Confirm):
            if answer.reading is not None:
                lines.answers.append(written)
            elif answer.who is None and lines.commands:  # a "no" after a command may take it back
                lines.talk.append(written)
        elif not all(isinstance(each, c.Show | c.ShowNpcs) for each in commands):
            lines.commands.append(written)
    return lines
