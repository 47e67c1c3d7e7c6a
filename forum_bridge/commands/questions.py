"""Questions about the game, such as "whose turn is it?". An answer changes nothing, so the words need only be near."""

from forum_bridge.commands import phrases
from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Words
from forum_bridge.rules.model import commands as c

_OPENERS = english.words("what what's whats who who's whose which how where rules explain show list")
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
