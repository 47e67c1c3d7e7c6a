"""The slots for characters' names. A name counts as known only if the writer has seen it, so no secret NPC matches."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from forum_bridge.commands.rows import Found, NoReading, Words
from forum_bridge.commands.slots import ARTICLES
from forum_bridge.grammar import Hit
from forum_bridge.grammar.tokens import BREAKS, PUNCTUATION
from forum_bridge.rules import unmet
from forum_bridge.rules.model import names

MOST_NEW_WORDS = 3  # in a new name that is not in quotes
_MOST_TOKENS = 12  # in a known name
_SHORTEST_START = 3  # a name may be shortened to this many of its first letters
# Pronouns, prepositions and the like. None is ever a name, or part of a new one, even with a capital letter.
SMALL_WORDS = frozenset(
    """a an the my our your his her their this that it him them me us you i we he she they someone somebody everyone
    everybody nobody all both each and or but then if not no vs v versus against with w using for from to on at of by
    in as is pick picks picking choose choosing roll following please myself herself himself""".split()  # noqa: SIM905
)
_BEFORE_AN_ENEMY = ("vs", "v", "versus", "against", "on")
# Written in lower case, these phrases name nobody, even in a game that has a character called Will or Dawn.
_IDIOMS = re.compile(r"at (?:will|dawn|dusk|night|random|ease)|by (?:chance|night)|on (?:sight|purpose)|with grace")
_END_A_NEW_NAME = SMALL_WORDS | {"again", "now", "later", "instead", "maybe", "unarmed"}
_nearest = lru_cache(maxsize=256)(names.near)  # cached, since several slots ask about the same token


@dataclass(frozen=True, slots=True)
class _Index:
    """Names, keyed in lower case without spaces or punctuation: "doghead" for Dog Head."""

    whole: dict[str, str]
    parts: dict[str, set[str]]  # keyed by one word of the name, by its player's account, or by a former name
    starts: dict[str, set[str]]  # keyed by each prefix of the name: "d", "do", "dog" and so on


@lru_cache(maxsize=256)
def _index(known: tuple[str, ...], aliases: tuple[tuple[str, str], ...]) -> _Index:
    index = _Index({}, {}, {})
    for name in known:
        key = names.squashed(name)
        index.whole[key] = name
        for word in set(names.words_of(name)) - SMALL_WORDS:
            index.parts.setdefault(word, set()).add(name)
        for end in range(1, len(key) + 1):
            index.starts.setdefault(key[:end], set()).add(name)
    for alias, name in aliases:
        key = names.squashed(alias)
        index.parts.setdefault(key, set()).add(name)
        for end in range(1, len(key) + 1):
            index.starts.setdefault(key[:end], set())  # so that `name_at` reads on, though a prefix alone names nobody
    return index


def _cast(words: Words) -> _Index:
    return _index(words.vocabulary.known_names, words.vocabulary.aliases)


def name_at(words: Words, at: int) -> Hit | None:
    """The longest known name that starts at this token: given whole, by one of its words, or by its first letters.

    First letters, such as "Drem", count as free text, so that a reading which recognises the word is preferred.
    """
    index, token = _cast(words), words.tokens[at]
    if names.squashed(token) not in index.starts and token not in index.parts:
        return None
    if token in PUNCTUATION or token in ("the", "'s") or names.is_forced(token):
        return None
    said, hit = "", None
    for end in range(at + 1, min(len(words), at + _MOST_TOKENS) + 1):
        piece = words.tokens[end - 1]
        said += names.squashed(piece)
        if piece in PUNCTUATION:
            if piece in ",;:\n":
                break
        elif said in index.whole:
            hit = Hit(end, index.whole[said])
        elif said in index.parts:
            hit = Hit(end, _full_name(words, index.parts[said], words.typed(at, end)))
        if said not in index.starts:
            break
    if hit is None and len(token) >= _SHORTEST_START and token not in SMALL_WORDS and index.starts.get(token):
        hit = Hit(at + 1, _full_name(words, index.starts[token], words.typed(at, at + 1)), free=True)
    return hit


def _full_name(words: Words, fits: set[str], typed: str) -> str:
    """The full name that part of a name stands for, or else the words as typed, for the rules to resolve.

    They are left as typed if several names fit, or if the thread has not met the NPC, whose full name is still secret.
    """
    game, (name, *others) = words.vocabulary.game, sorted(fits)
    if others or name in game.secret_names or unmet.is_unmet(game, name):
        return typed.title() if typed.islower() else typed
    return name


def known(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of a known PC or NPC. In double quotes, it must be given whole."""
    token = words.tokens[at]
    if names.is_forced(token):
        if found := _cast(words).whole.get(names.squashed(token)):
            yield Hit(at + 1, found)
    elif hit := name_at(words, at):
        if _IDIOMS.fullmatch(f"{words.token(at - 1)} {words.typed(at, hit.end)}"):
            return
        if words.loose or not (_is_a_common_noun(words, at, hit) or _has_another_number(words, hit)):
            yield hit
    elif words.loose and (guess := near_name(words, at)):
        yield Hit(at + 1, guess, free=True)


def _is_a_common_noun(words: Words, at: int, hit: Hit) -> bool:
    """Whether a name in lower case may be an ordinary word, as in "the mark" or "by hand".

    "the raiders" are surely the Raiders, but "the dog" may not be Dog Head.
    """
    typed = words.typed(at, hit.end)
    if words.token(at - 1) in ("at", "by") and typed in words.known_words:
        return True
    if words.token(at - 1) not in ARTICLES or not typed.islower():
        return False
    is_whole = names.words_of(hit.value) in (names.words_of(typed), names.words_of(words.typed(at - 1, hit.end)))
    return not (is_whole or hit.free) or (hit.value in words.vocabulary.pcs and names.same(hit.value, typed))


def _has_another_number(words: Words, hit: Hit) -> bool:
    """Whether a number follows part of a numbered name. The "Guard" of "Guard 2" is not the known Guard 1."""
    last = words.tokens[hit.end - 1]
    if last.isdecimal() or not words.token(hit.end).isdecimal():
        return False
    return all(name[-1].isdecimal() for name in _cast(words).parts.get(last, [hit.value]))


def near_name(words: Words, at: int) -> str | None:
    """The known name that this token may be a typo for."""
    token = words.tokens[at]
    may_be_one = len(token) > 2 and token.isalpha() and token not in SMALL_WORDS
    return _nearest(token, words.vocabulary.known_names) if may_be_one else None


def pc(words: Words, at: int) -> Iterator[Hit]:
    return (hit for hit in known(words, at) if hit.value in words.vocabulary.pcs)


def own(words: Words, at: int) -> Iterator[Hit]:
    """Matches the name of one of the writer's own characters."""
    sheets, account = words.vocabulary.game.sheets, words.vocabulary.account
    return (hit for hit in pc(words, at) if sheets[hit.value].account == account)


def name(words: Words, at: int) -> Iterator[Hit]:
    """Matches a known name, or else a new one. A new name is in double quotes, or has up to three capitalised words."""
    found = list(known(words, at))
    yield from found
    if names.is_forced(words.tokens[at]):
        if not found:
            yield Hit(at + 1, words.typed(at, at + 1), free=True)
    elif words.loose:
        yield from _guesses(words, at, found)
    elif not found:
        for hit in new_name(words, at):
            yield hit
            if words.token(hit.end).isdecimal() and words.token(at - 1) in _BEFORE_AN_ENEMY:  # "vs Guard 2"
                yield Hit(hit.end + 1, words.typed(at, hit.end + 1), free=True)


def mentioned(words: Words, at: int) -> Iterator[Hit]:
    """Matches another character's name that has no "vs" or "for" before it, but only when suggesting readings."""
    hits = known(words, at) if words.loose else ()
    return (hit for hit in hits if not (hit.free or words.vocabulary.is_own(hit.value)))


def new_name(words: Words, at: int) -> Iterator[Hit]:
    """Matches a run of up to three capitalised words."""
    ends = _word_ends(words, at, capitals=True)
    if 0 < len(ends) <= MOST_NEW_WORDS:
        yield Hit(ends[-1], words.typed(at, ends[-1]), free=True)


def _guesses(words: Words, at: int, found: list[Hit]) -> Iterator[Hit]:
    """New names to suggest, though they break the usual rule, such as "gate guard" or "Dremmer's bodyguard".

    `found` has the known names that start here. A guess is in quotes if it would otherwise not read back as a new name.
    """
    ends = _word_ends(words, at, capitals=True)
    if not ends and words.token(at - 1) in (*_BEFORE_AN_ENEMY, "the", ":"):
        ends = _word_ends(words, at, capitals=False)
        if ends and words.token(ends[-1]) in SMALL_WORDS - {"with", "using", "pick", "and", "to"}:
            return  # a small word follows, as in "on top of", so these are no name
    if ends and words.tokens[ends[-1] - 1] == "'s" and words.token(ends[-1]).isalpha():
        ends.append(ends[-1] + 1)
    for end in ends[:MOST_NEW_WORDS]:
        typed = words.typed(at, end)
        is_whole = end == ends[-1] or (typed.islower() and end == ends[0])
        if is_whole and all(hit.end < end or not name_at(words, at) for hit in found):
            yield Hit(end, typed if typed[0].isupper() and not found else f'"{typed}"', free=True)


def _word_ends(words: Words, at: int, capitals: bool) -> list[int]:
    """The end of each word in the run that starts here. "Joe's" and "T-800" are one word each."""
    ends: list[int] = []
    while len(ends) <= MOST_NEW_WORDS and (token := words.token(at)).isalpha() and token not in _END_A_NEW_NAME:
        if (capitals and words.source[words.spans[at][0]].islower()) or (ends and token in words.vocabulary.stats):
            break
        at += 1
        while at < len(words) and _is_joined(words, at):
            at += 1
        ends.append(at)
    return ends


def _is_joined(words: Words, at: int) -> bool:
    """Whether this token continues the word before it. "T-800" is one name, but "Rolf-1" is Rolf and a modifier."""
    token, between = words.tokens[at], words.source[words.spans[at - 1][1] : words.spans[at][0]]
    return between != " " and (token.isalnum() or token == "'s" or (token[0] == "-" and len(token) > 3))


def listed(found: Found) -> tuple[str, ...]:
    """The characters that the phrase <names>, <knowns> or <pcs> matched. "everyone" gives each PC in play."""
    if not _is_one_list(found):
        raise NoReading
    everyone = found.vocabulary.pcs if found.has("everyone") else ()
    spared = found.all("spared")
    return tuple(each for each in dict.fromkeys((*found.all("listed"), *everyone)) if each not in spared)


def _is_one_list(found: Found) -> bool:
    """Whether the names form one list. In "Keeler, Dremmer takes 3 harm" they don't: Keeler is being spoken to."""
    words, named = found.words, found.captured("listed")
    separators = [set(words.tokens[first.end : second.start]) - ARTICLES for first, second in pairwise(named)]
    if not all(each <= {",", "/", "and", "@"} for each in separators):
        return False
    if not separators or "and" in separators[-1] or "/" in separators[-1] or not found.starts_with(named[0]):
        return True
    # The command starts with names that only commas separate, so the next word decides.
    after = words.token(named[-1].end)
    is_plainly_all = after in BREAKS | {"both", "each", "all", "you"}
    return is_plainly_all or (words.loose and not after.endswith("s"))  # "takes" is singular, so it is about one


PHRASES = {
    "everyone": "(everyone|everybody|all [of] [you|pcs|players]|you all|each pc|every pc|whole party|party) =everyone"
    " [(but|except) {pc:spared} ([and] {pc:spared})*]",
    "names": "{name:listed} ([and] {name:listed})*|<everyone>",
    "knowns": "{known:listed} ([and] {known:listed})* [both|each|all]|<everyone> [each]",
    "pcs": "{pc:listed} ([and] {pc:listed})* [both|each|all]|<everyone> [each]",
}
SLOTS = (known, pc, own, name, new_name, mentioned)
