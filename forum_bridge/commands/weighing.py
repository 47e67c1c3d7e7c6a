"""The signs that a verb is a command of its own, and not story: what parts it from the rest, and what follows it."""

from forum_bridge.commands.finding import Found
from forum_bridge.commands.language import english
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.rules.model.refusal import Refusal

_GAME_WORDS = english.words("harm armor ap forward ongoing hold choice order hx experience exp last all")
_NO_STORY = (
    english.FILLER
    | english.SEPARATORS
    | english.JOINERS
    | english.LINKS
    | english.CLAUSE_WORDS
    | english.PRONOUNS
    | _GAME_WORDS
)
_BETWEEN_COMMANDS = english.SEPARATORS | english.JOINERS | {"+", "so"}
_THEN = english.words("then ;")


def part(words: Words, found: Found) -> range:
    """The places of this verb's part of the sentence."""
    ends = (at for at in range(found.end, len(words)) if words.lower[at] in _BETWEEN_COMMANDS)
    return range(found.opening, next(ends, len(words)))


def end_before(words: Words, found: Found) -> int:
    """Where the words before this verb's part end, without the commas and "and then" between."""
    at = found.opening
    while at and words.lower[at - 1] in _BETWEEN_COMMANDS and words.lower[at - 1] != ")":
        at -= 1
    return at


def follows_then(words: Words, found: Found) -> bool:
    return _follows(words, found, _THEN)


def _follows(words: Words, found: Found, marks: frozenset[str]) -> bool:
    return not marks.isdisjoint(words.lower[end_before(words, found) : found.opening])


def is_a_command(words: Words, found: Found, end: int) -> bool:
    """ "…, then go aggro" and "and mark xp" are. "…, hand over the keys" is story."""
    vocabulary = words.vocabulary
    if not _opens_its_own_part(words, found):
        return False
    if found.form.stands_out or (found.form.verb.free_text and words.fork(found.end).next == ":"):
        return True
    if found.move:
        opens_a_sentence = _follows(words, found, english.FULL_STOPS | _THEN)
        return sum((_is_aimed(words, found), opens_a_sentence, is_plain(words, found, end))) >= 2
    said = words.lower[found.end : end]
    counts = any(word in _GAME_WORDS or word in vocabulary.counters or word[-1].isdecimal() for word in said)
    is_whole = counts or found.form.verb.harmless or len(found.form.stems) > 1 or vocabulary.by_mc
    return is_whole and is_plain(words, found, end) and reads(words, found, end)


def may_be_meant(words: Words, found: Found) -> bool:
    """A second move that is not plainly a command of its own, and not plainly story."""
    is_set_apart = found.leads and not found.aside and (_is_aimed(words, found) or follows_then(words, found))
    return found.move is not None and (found.form.stands_out or is_set_apart)


def _opens_its_own_part(words: Words, found: Found) -> bool:
    """After a mark that can part commands, with no hedge, and with no subject but the writer's own."""
    vocabulary, mark = words.vocabulary, words.fork(found.opening).peek(-1)
    if not found.leads or found.aside or mark in ("", ":", "but") or (mark == "/" and " / " not in words.text):
        return False
    is_own = vocabulary.by_mc or all(map(vocabulary.is_own, found.lead.subjects[:1]))
    return is_own and english.HEDGES.isdisjoint(words.lower[found.opening : found.start])


def reads(words: Words, found: Found, end: int) -> bool:
    """Whether any of this verb's readers takes up the words after it, if only to refuse them."""
    alone = Words(words.slice(0, max(end, found.end)), words.vocabulary)
    try:
        return any(form.verb.read(alone.fork(after), found.lead) for form, after in found.forms)
    except Refusal:
        return True


def _is_aimed(words: Words, found: Found) -> bool:
    rest = words.fork(found.end)
    linked = rest.next in english.CLAUSE_WORDS | english.LINKS and rest.at_known(1)
    return rest.at_known() or linked or rest.next in ("vs", "with")


def is_plain(words: Words, found: Found, end: int) -> bool:
    """Whether only the game's own words follow this verb, up to a bracket or a reason."""
    rest, vocabulary = words.fork(found.end), words.vocabulary
    while rest.at < end:
        word = rest.next
        if word == "(" or (word in ("for", "because") and rest.at > found.end and not found.move):
            return True
        if not (rest.take_known() or own_weapon(rest, vocabulary.sheet())):
            is_known = word in _NO_STORY or word in vocabulary.stats or word in vocabulary.counters
            if not (is_known or any(map(str.isdecimal, word))):
                return False
            rest.at += 1
    return True
