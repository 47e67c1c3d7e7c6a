"""Questions about the game, such as "whose turn is it?". An answer changes nothing, so the words need only be near."""

from forum_bridge.commands import phrases
from forum_bridge.commands.guessing import NotACommand
from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play.answers import bare_answer
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import LONGEST_SAY

_ASKING = english.words("what what's whats who who's whose which how where where's")
_OPENERS = _ASKING | english.words("rules explain show list")
_IDLE = (
    _OPENERS
    | english.FILLER
    | english.SEPARATORS
    | english.LINKS
    | english.words("much many left there can current currently work works everyone everyone's available all things")
)
_TOPICS = {
    **dict.fromkeys(english.words("harm health hp hold status turn stand"), c.Show("status")),
    **dict.fromkeys(english.words("waiting pending outstanding"), c.Show("queue")),
    **dict.fromkeys(english.words("stats sheet gear weapons xp barter"), c.Show("status", "sheets")),
    "moves": c.Show("moves"),
    "commands": c.Show("help"),
}


def read(words: Words) -> c.Command | None:
    if (answer := _about_the_game(words)) is None:
        _check_for_a_moves_question(words)
    return answer


def _check_for_a_moves_question(words: Words) -> None:
    """After reading a sitch, a question may be one of those that the roll allows, or only talk."""
    game, account = words.vocabulary.game, words.vocabulary.account
    if words.lower[-1] != "?" or words.lower[0] not in _ASKING:
        return
    if any(offer.kind == "ask" and account in game.offered_to(offer) for offer in game.offers.values()):
        is_listed = any(bare_answer(words.fork(0), Lead(), [each], strict=True) for each in words.vocabulary.open)
        if not is_listed:
            raise NotACommand("Is that one of your move's questions?", c.Ask(words.text[:LONGEST_SAY]))


def _about_the_game(words: Words) -> c.Command | None:
    rest = words.fork(0)
    if not rest.skip(english.POLITE) or rest.next not in _OPENERS:
        return None
    asked = set()
    while word := rest.next:
        form, end = next(iter(phrases.match(rest, rest.at)), (None, 0))
        if form and form.move and not form.doubtful:
            asked.add(c.Show("help", form.move.name))
            rest.at = end
        elif word in _TOPICS:
            asked.add(_TOPICS[word])
            rest.at += 1
        elif word in _IDLE:
            rest.at += 1
        else:
            return None
    if len(asked) != 1:
        return None
    answer = asked.pop()
    return c.Show("status") if answer.what == "queue" and not words.vocabulary.by_mc else answer
