"""Text with no verb that is known: an answer, dice, or a sheet."""

from forum_bridge.commands.guessing import NotACommand, unknown
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.mc import harm
from forum_bridge.commands.play import dice
from forum_bridge.commands.play.answers import bare_answer
from forum_bridge.commands.sheets import changes, characters, sessions
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LONGEST_SAY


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
    askers = (offer.title.who for offer in vocabulary.game.offers.values() if offer.kind == "ask")
    if words.lower[-1] == "?" and any(map(vocabulary.is_own, askers)):
        raise NotACommand("Is that one of your move's questions?", c.Ask(words.text[:LONGEST_SAY]))
    if answer:
        raise NotACommand("Is that a pick?", answer, secret=True)
    raise unknown(words)
