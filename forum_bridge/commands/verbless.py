"""Text with no verb that is known: an answer, dice, a sheet, or else a guess at what was meant."""

from forum_bridge.commands import phrases
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.mc import harm
from forum_bridge.commands.play import dice
from forum_bridge.commands.play.answers import bare_answer
from forum_bridge.commands.sheets import changes, characters, sessions
from forum_bridge.commands.verbs import HINTS
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import menu, options_named, reading
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.stems import stem

_HINTS = {stem(verb): moves for verbs, moves in HINTS.items() for verb in verbs.split()}
_SHORT = 8  # words: anything longer that is no command is taken for talk


class NotACommand(Refusal):
    """Nothing like a command: in a private message, that is only talk."""


def pasted_sheet(words: Words) -> c.Command | None:
    """ "Name: Snow, Cool +3, …" joins."""
    return characters.join(words.fork(0), Lead()) if words.lower[:2] in (["name", ":"], ["character", ":"]) else None


def read(words: Words, lead: Lead, denied: bool = False) -> c.Command:
    vocabulary = words.vocabulary
    if denied:
        raise NotACommand("That says only what you don't do, so there is nothing to run.")
    if words.next in vocabulary.stats and words.peek(1) in ("roll", "check"):
        return dice.roll(words, Lead(words.at, who=lead.who, used=lead.used))
    lists = vocabulary.open or lexicon(vocabulary.rulebook).lists
    if answer := bare_answer(words, lead, lists, strict=True):
        return answer
    # A sentence of story may hold one option's word by chance, but hardly two.
    if (answer := bare_answer(words, lead, vocabulary.open, strict=False)) and len(answer.choices) > 1:
        return answer
    start = words.fork(words.at)
    start.skip(english.POLITE)
    if tokens.dice(start.next) or (start.next == "+" and start.peek(1) in vocabulary.stats):
        return dice.roll(start, Lead(start.at, who=lead.who, used=lead.used))
    bare = Lead(start.at, who=lead.who)
    for reader in (sessions.answer, changes.counter, changes.rating, characters.bare_lines):
        if command := reader(start.fork(start.at), bare):
            return command
    if vocabulary.by_mc and (command := harm.dealt(start)):
        return command
    if answer:
        raise NotACommand("Is that a pick?", answer, secret=True)
    raise _unknown(words)


def _unknown(words: Words) -> Refusal:
    vocabulary, verb = words.vocabulary, words.fork(words.at)
    while verb.skip(english.FILLER - {"go"}) and verb.take_known():
        pass
    is_short = len(words) <= _SHORT
    if moves := [name for name in _HINTS.get(stem(verb.next), ()) if name in vocabulary.rulebook.moves]:
        is_bare = not verb.peek(1) or verb.at_known(1) or verb.at_known(2)
        first, *others = (words.without(verb.at, verb.at + 1, name) for name in moves)
        return NotACommand(
            f"“{words.slice(verb.at, verb.at + 1)}” is not the name of a move. Which do you make?",
            first,
            others=others,
            example=not is_bare,
        )
    if verb.next and (slip := phrases.misspelt(words, verb.at)):
        form, end, _ = slip
        if (typed := words.slice(verb.at, end)).lower() != form.text and stem(typed.lower()) != stem(form.text):
            kind = Refusal if verb.at == words.at and len(form.text) > 3 else NotACommand
            return kind(f"I don't know “{typed}”. Did you mean “{form.text}”?", words.without(verb.at, end, form.text))
    if is_short and vocabulary.open and (refusal := _near_an_option(words)):
        return refusal
    could = f"It could be a pick ({menu(vocabulary.open[0])[:150]}), or" if vocabulary.open else "It should be"
    cause = f"I find no move or command in “{words.rest()[:40]}”. {could} a move's name, then whom it is against."
    return NotACommand(cause, c.Show("moves"), example=True)


def _near_an_option(words: Words) -> Refusal | None:
    options, text = words.vocabulary.open[0], words.fork(words.at).rest().lower()
    for piece in text.split(","):
        try:
            options_named(piece.strip(), options)
        except Refusal as refusal:
            if refusal.swap and not refusal.example and not reading(piece, options).options:
                return Refusal(refusal.cause, f"pick {text.replace(*refusal.swap)}", secret=True)
    return None
