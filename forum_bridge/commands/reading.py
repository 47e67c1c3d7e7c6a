"""From a tag's text to a verdict: a command to run, or a refusal that asks, with the lines that could be meant."""

import re
from collections.abc import Collection
from dataclasses import replace

from forum_bridge.commands import (
    choosing,
    finding,
    meaning,
    pasting,
    questions,
    statements,
    understanding,
    verbless,
    weighing,
)
from forum_bridge.commands.choosing import Chosen
from forum_bridge.commands.finding import Found
from forum_bridge.commands.guessing import NotACommand
from forum_bridge.commands.language import english
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.tokens import is_signed, tidy
from forum_bridge.commands.language.vocabulary import Vocabulary
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.mc import conditions
from forum_bridge.commands.play.answers import bare_answer
from forum_bridge.commands.verbs import CALL, PICK, REDO
from forum_bridge.commands.writing import spell, write
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.rulebook import own

LONGEST_COMMAND = 2000
MOST_IN_A_TAG = 8  # verbs
_MOST_MENDS = 4
_NUMBERING = re.compile(r"[,;]? \d[.)] ")
# In the rules' own "roll+hard. On a 10+, choose 3", the 3 is a count and no option.
_ROLL_PLUS = re.compile(r"(?i)\broll ?\+")
_PRINTED_BAND = re.compile(r"(?i) On a (?:10\+|7 ?- ?9|miss),? (?:choose|ask|hold) \d(?:[.:]|$)")
_QUOTED = re.compile(r'"([^"]{1,60})"')
_THE_SAME_ENEMY = re.compile(r"(?i)\b(?:him|her|them)(?=$|[,;.!]| with\b)")


def read(text: str, vocabulary: Vocabulary) -> c.Command:
    """The only command in this text."""
    command, rest = read_first(text, vocabulary)
    if rest:
        raise Refusal("Send one command at a time here.", command, example=True)
    return command


def read_first(text: str, vocabulary: Vocabulary) -> tuple[c.Command, str]:
    """The first command in this text, and the text of any others. Raises Refusal, whose lines all read."""
    try:
        return _read(text, vocabulary)
    except Refusal as refusal:
        lines = [_readable(line, vocabulary, refusal) for line in (refusal.line, *refusal.others)]
        kept = [line for line in lines if line]
        refusal.line, refusal.others = next(iter(kept), None), kept[1:]
        raise


def _readable(line: c.Command | str | None, vocabulary: Vocabulary, refusal: Refusal) -> c.Command | str | None:
    """A correction mends one slip, and the command may have more."""
    for _ in range(_MOST_MENDS):
        if line is None:
            break
        try:
            command, _ = _read(line if isinstance(line, str) else write(line), vocabulary)
        except Refusal as again:
            line = again.line
            refusal.example |= again.example
        else:
            return None if command == c.Show("status", "sheets") else line  # a sheet line with nothing left in it
    return None


def _read(text: str, vocabulary: Vocabulary) -> tuple[c.Command, str]:
    if paste := pasting.read(text, vocabulary):
        return paste, ""
    if len(text) > LONGEST_COMMAND:
        raise Refusal(f"A command has at most {LONGEST_COMMAND:,} characters. Is a closing tag missing?")
    if len(commands := understanding.understood(text, vocabulary)) == 1:
        return commands[0], ""
    text = tidy(text)
    if "+" in text and _ROLL_PLUS.search(text):
        text = _PRINTED_BAND.sub("", text)
    if condition := conditions.split(text, vocabulary):
        return _on_moves(*condition, vocabulary)
    words = Words(text, vocabulary)
    if not words.fork(0).skip():
        raise NotACommand("The tag is empty.", c.Show("help"), example=True)
    if command := verbless.pasted_sheet(words) or questions.read(words):
        return command, ""
    _check_game(words)
    found, lead = finding.scan(words)
    if words.lower[0] == "1" and words.peek(1) in (".", ")") and found and found[0].start == 2 and found[0].move:
        return _read(_NUMBERING.sub("; ", words.slice(2, len(words))), vocabulary)
    if not (found or vocabulary.open) and (stated := _as_a_statement(words)):
        return stated
    try:
        return _read_found(words, found, lead)
    except Refusal as refusal:
        if second := _second_look(words, found, refusal):
            return second
        raise


def _check_game(words: Words) -> None:
    """The bridge has taken off "in Rust Valley:" if that is this game."""
    names_a_game = ":" in words.lower[2:6] and not words.at_known(1) and words.peek(1) not in english.ARTICLES
    if words.next == "in" and names_a_game:
        raise Refusal(f"“{words.slice(1, words.lower.index(':'))[:60]}” is not the game that is played here.")


def _as_a_statement(words: Words) -> tuple[c.Command, str] | None:
    if (plain := statements.plain_form(words)) is None:
        return None
    restated = Words(plain, words.vocabulary)
    return _read_found(restated, *finding.scan(restated))


def _second_look(words: Words, found: list[Found], refusal: Refusal) -> tuple[c.Command, str] | None:
    """Text with no plain verb may still be a statement about a sheet, or hold a move in mid-sentence."""
    if any(each.move for each in found) or (found and found[0].form.text == "pick"):
        return None
    moves_named = lexicon(words.vocabulary.rulebook).moves
    unquoted = _QUOTED.sub(lambda each: each[1] if each[1].lower() in moves_named else each[0], words.text, count=1)
    if unquoted != words.text and not any(each.form.verb.free_text for each in found):  # 'I use "go aggro"'
        return _read(unquoted, words.vocabulary)
    is_plainly_begun = bool(found) and found[0].form.text in ("join", "sheet") and found[0].start == 0
    if not is_plainly_begun and (stated := _as_a_statement(words)):
        return stated
    if isinstance(refusal, NotACommand) and not refusal.secret:
        moves, lead = finding.scan(words, eager=True)
        if any(each.move and not each.denied and not each.refers_back for each in moves):
            try:
                return _read_found(words, moves, lead)
            except Refusal as doubt:
                raise NotACommand(doubt.cause, doubt.line, others=doubt.others, example=doubt.example) from None
    return None


def _read_found(words: Words, found: list[Found], lead: Lead) -> tuple[c.Command, str]:
    vocabulary = words.vocabulary
    chosen = choosing.choose(words, found)
    # A bare word answers an open question before it is read as a verb: "cat", "end".
    body = words.fork(max(lead.used, default=-1) + 1)
    if not (chosen and _is_no_answer(words, chosen.first)) and (
        answer := bare_answer(body, lead, vocabulary.open, strict=True)
    ):
        return answer, ""
    if chosen is None:
        return verbless.read(body, lead, denied=any(each.denied for each in found)), ""
    if chosen.rest is not None and sum(each.leads for each in found) > MOST_IN_A_TAG:
        raise Refusal("That is too many commands for one tag. Give each its own.")
    rest = "" if chosen.rest is None else words.slice(chosen.rest, len(words))
    if rest and lead.who:
        rest = f"as {spell(lead.who)}, {rest}"
    part = words if chosen.rest is None else Words(words.slice(0, chosen.end), vocabulary)
    try:
        command = _by_verb(part, chosen)
    except Refusal as refusal:
        keep_the_rest(refusal, rest)
        raise
    if rest and isinstance(command, c.Act) and (enemy := command.enemy):  # "read Dremmer, then sucker him"
        later = words.fork(chosen.rest or 0)
        if not any(later.at_known(offset) for offset in range(len(words) - later.at)):
            rest = _THE_SAME_ENEMY.sub(lambda _: enemy, rest, count=1)
    return (command, rest) if command else (verbless.read(body, lead), "")


def _on_moves(text: str, moves: tuple[str, ...], vocabulary: Vocabulary) -> tuple[c.Command, str]:
    gift, rest = _read(text, vocabulary)
    if not (isinstance(gift, c.Give) and gift.what in ("forward", "ongoing")):
        raise Refusal("Only a bonus forward or ongoing can be on certain moves.", gift, example=True)
    return replace(gift, moves=moves), rest


def _is_no_answer(words: Words, first: Found) -> bool:
    """ "keep hold" is a move, though "hold" is an option's word too."""
    fights = first.move is not None and first.move.flow is not None and first.opening == 0
    return fights or first.form.verb is PICK or first.form.verb.free_text or words.at_known(first.end)


def keep_the_rest(refusal: Refusal, rest: str) -> None:
    """The commands after a refused one have not run either, so its offers hold them too."""
    if rest and refusal.line:
        lines = (line if isinstance(line, str) else write(line) for line in (refusal.line, *refusal.others))
        refusal.line, *refusal.others = (f"{line}; {rest}" for line in lines)


def _by_verb(words: Words, chosen: Chosen) -> c.Command | None:
    first = chosen.first
    if first.form.verb is REDO and ":" in words.lower[first.end :]:
        return _redo_as(words, chosen)
    if first.form.verb is CALL:
        return _call(words.fork(first.end))
    readings = (form.verb.read(words.fork(end), first.lead) for form, end in first.forms)
    if (command := next(filter(None, readings), None)) is None:
        return None
    if isinstance(command, c.Show) and not first.lead.subjects:
        return command
    if call := _as_a_call(words, first, command):
        return call
    meaning.check(words, first, command)
    if chosen.rival and chosen.rival.move and isinstance(command, c.Act):
        if command.move is None:  # "I resist the urge to go aggro"
            raise Refusal(f"I can't tell whether you mean {chosen.rival.move.name}.")
        other = replace(command, move=chosen.rival.move.name, choices=(), prize=None)
        cause = f"That names {command.move} and {other.move}. To make both moves, put “then” between them."
        raise Refusal(cause, command, others=[other])
    typed = words.slice(first.start, first.end)
    if _may_be_story(words, first):
        meant = first.move.name if first.move else first.form.text
        lacks_its_ally = isinstance(command, c.Act) and first.move and first.move.ally == "needed" and not command.ally
        raise NotACommand(f"Did you mean “{meant}” by “{typed}”?", command, example=bool(lacks_its_ally))
    return command


def _as_a_call(words: Words, first: Found, command: c.Command) -> c.Command | None:
    """The MC's "Keeler, act under fire" asks Keeler's player for the move."""
    vocabulary, subjects = words.vocabulary, first.lead.subjects
    if not (vocabulary.by_mc and isinstance(command, c.Act) and command.move and len(subjects) == 1):
        return None
    if vocabulary.is_own(subjects[0]) or not english.UNSURE.isdisjoint(words.lower):
        return None
    return _call(Words(f"{spell(subjects[0])}: {write(replace(command, who=None))}", vocabulary))


def _may_be_story(words: Words, first: Found) -> bool:
    """Initials in small letters, or one misspelt word, are a move only before a target or the game's own words."""
    if not first.form.doubtful or words.slice(first.start, first.end).isupper():
        return first.form.unsure
    rest = words.fork(first.end)
    rest.at += rest.next in english.ENEMY_WORDS
    is_aimed = (rest.at_known() or is_signed(rest.next)) and first.start == 0 and len(words.lower[0]) > 2
    has_its_tail = first.move is not None and words.find((first.move.name.partition(" ")[2] or first.move.name,))
    return not (is_aimed or has_its_tail or weighing.is_plain(words, first, len(words)))


def _redo_as(words: Words, chosen: Chosen) -> c.Command:
    """ "redo 7: act under fire" holds a whole move."""
    colon = words.lower.index(":", chosen.first.end)
    redo = REDO.read(Words(words.slice(0, colon), words.vocabulary).fork(chosen.first.end), chosen.first.lead)
    assert isinstance(redo, c.Redo)
    if not (text := words.fork(colon + 1).rest()):
        return redo
    try:
        meant, more = (None, "") if "redo" in words.lower[colon:] else _read(text, _as_its_maker(words.vocabulary))
    except Refusal as refusal:
        line = refusal.line if isinstance(refusal.line, str | None) else write(refusal.line)
        raise Refusal(refusal.cause, line and f"{write(redo)}: {line}", example=refusal.example) from None
    if more or not isinstance(meant, c.Act) or meant.move is None:
        raise Refusal("After the colon, give the move as it was meant, like “redo 7: act under fire”.")
    return replace(redo, meant=meant)


def _call(words: Words) -> c.Command | None:
    """ "call Keeler: act under fire" holds a whole move. With no name after it, "call" is only talk."""
    called: list[str] = []
    while words.skip(english.JOINERS) and (name := words.take_known(expected=True)):
        called.append(name)
    if not called and words.peek(1) == ":":
        called.append(words.name("call"))
    if not called:
        return None
    words.take("to", "for")
    lead, text = f"call {', '.join(map(spell, called))}:", words.rest()
    try:
        act, more = (
            _read(f"as {spell(called[0])}, {text}", _as_its_maker(words.vocabulary))
            if text and "call" not in words.lower[1:]
            else (None, "")
        )
    except Refusal as refusal:
        line = refusal.line if isinstance(refusal.line, str | None) else write(refusal.line)
        line = line and f"{lead} {line.removeprefix(f'as {spell(called[0])}, ')}"
        raise Refusal(refusal.cause, line, example=refusal.example) from None
    if more or not isinstance(act, c.Act) or act.move is None:
        raise Refusal(f"Give one move to call for, after “{lead}”.", c.Show("moves"), example=True)
    plain = c.Act(act.move, enemy=act.enemy, ally=act.ally, prize=act.prize, modifiers=act.modifiers, stat=act.stat)
    call = c.Call(tuple(called), plain if act.rating else replace(plain, weapon=act.weapon))
    if call.act != replace(act, who=None):
        raise Refusal("A call names the move and its roll, and the rest is the player's to say.", call)
    return call


def _as_its_maker(vocabulary: Vocabulary) -> Vocabulary:
    """The MC's own questions and character have no part in a player's move."""
    rulebook = own.of_characters(vocabulary.rulebook, vocabulary.game.moves, *vocabulary.pcs)
    return replace(vocabulary, rulebook=rulebook, open=(), account="")


def split_game(text: str, games: Collection[str]) -> tuple[str | None, str]:
    """The game that `in Rust Valley:` names, as typed, and the command after it."""
    if paste := pasting.split_game(text):
        return paste
    if not (found := re.match(r"(?i)in (.+)", tidy(text[:LONGEST_COMMAND]))) or len(text) > LONGEST_COMMAND:
        return None, text
    rest = found[1]
    ends = [gap.start() for gap in re.finditer(r"[ ,:]", rest[:70])]
    for end in reversed(ends):
        if names.exact(rest[:end], games):
            return rest[:end], rest[end:].lstrip(" ,:")
    name, colon, command = rest.partition(":")
    return (name.strip(), command.strip()) if colon and len(name) <= 62 and name.strip() else (None, text)
