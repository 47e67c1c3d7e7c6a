"""Which of a tag's verbs is its first command, where that command ends, and whether it is meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.commands.finding import Found
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.bonuses import MOVE_DICE
from forum_bridge.commands.play.clauses import own_weapon
from forum_bridge.commands.verbs import APPROVE, PICK, ROLL
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.options import reading
from forum_bridge.rules.model.refusal import Refusal

_GAME_WORDS = frozenset(
    ["harm", "armor", "ap", "forward", "ongoing", "hold", "choice", "order", "hx", "experience", "exp", "last", "all"]
)
_PLAIN = (
    english.FILLER
    | english.SEPARATORS
    | english.JOINERS
    | english.LINKS
    | english.CLAUSE_WORDS
    | _GAME_WORDS
    | english.PRONOUNS
)
_BETWEEN_COMMANDS = english.SEPARATORS | english.JOINERS | {"+", "so"}
_THEN = frozenset(("then", ";"))
_NEW_SENTENCE = english.FULL_STOPS | _THEN


@dataclass(frozen=True, slots=True)
class Chosen:
    first: Found
    end: int  # of the first command
    rest: int | None  # where the next one starts
    rival: Found | None = None  # another move, which may be story or may be meant


def choose(words: Words, found: list[Found]) -> Chosen | None:
    if found and found[0].start == 0 and all(each.form.verb is PICK for each in found[1:]):
        return Chosen(found[0], len(words), None)
    if not (live := _live(words, found)):
        return None
    first, *later = live
    used = _passed_over(words, found, first)
    rival, in_picks = None, first.form.verb is PICK
    for index, each in enumerate(later):
        end = later[index + 1].opening if index + 1 < len(later) else len(words)
        in_picks = in_picks or not english.PICK_WORDS.isdisjoint(words.lower[first.end : each.start])
        if _is_the_same(words, first, each) and not _parted_by(words, each, _THEN):
            if _is_more_exact(words, first, each):
                first = replace(first, forms=((each.form, first.end),))
            used.update(range(each.start, each.end))
        elif first.move and first.move.stat == "hx" and each.move and each.opening == first.opening:
            used.update(range(each.start, _part(words, each).stop))  # "help Marie go aggro on Dremmer"
        elif _is_a_clause(words, first, each, in_picks):
            continue
        elif rival is None and _is_a_command(words, each, end):
            return Chosen(_with(first, used), _before(words, each.opening), each.opening)
        elif rival is None and _may_be_meant(words, each) and (first.move or not in_picks):
            rival = each
    return Chosen(_with(first, used), len(words), None, rival)


def _is_more_exact(words: Words, first: Found, other: Found) -> bool:
    """In "seize by force to keep hold" and "seduce/manipulate", the second name says which move it is."""
    if not (first.move and other.move) or first.move is other.move:
        return False
    is_general = first.move.name == words.vocabulary.rulebook.game.contest
    return is_general or f"{first.move.name} or {other.move.name}" in other.move.aliases


def _live(words: Words, found: list[Found]) -> list[Found]:
    """The verbs that are not denied, nor the reason for a bonus, nor the story around a move."""
    live = [each for each in found if not each.denied and not each.refers_back]
    if all(each.form.verb is ROLL for each in live):  # "roll+weird for opening my brain"
        live += [
            each for each in found if each.refers_back and not each.denied and words.lower[each.start - 1] == "for"
        ]
    live = [each for each in live if not _is_an_npcs(words, each)] or live
    if any(each.move for each in live):
        return [each for each in live if not _belongs_to_a_move(words, each, live)]
    return live


def _is_an_npcs(words: Words, found: Found) -> bool:
    """ "Dog Head is hunting me, I escape"."""
    vocabulary = words.vocabulary
    return not vocabulary.by_mc and any(vocabulary.character(name) in vocabulary.npcs for name in found.lead.subjects)


def _passed_over(words: Words, found: list[Found], first: Found) -> set[int]:
    """The places of the verbs that do not count and, before the command, of all that is denied with them."""
    used = {at for each in found if each.denied or each.refers_back for at in range(each.start, each.end)}
    if first.start:
        used = {at for at in used if at < first.start}
        used.update(at for each in found if each.denied and each.start < first.start for at in _part(words, each))
    return used


def _is_a_clause(words: Words, first: Found, found: Found, in_picks: bool) -> bool:
    """A pick or an option, or the "Bish takes 1" of an approval."""
    adjusts = first.form.verb is APPROVE and bool(found.lead.subjects)
    return found.form.verb is PICK or adjusts or _is_an_option(words, first, found, in_picks)


def _may_be_meant(words: Words, found: Found) -> bool:
    """A second move that is not plainly a command of its own, and not plainly story."""
    is_set_apart = found.leads and not found.aside and (_is_aimed(words, found) or _parted_by(words, found, _THEN))
    return found.move is not None and (found.form.stands_out or is_set_apart)


def _part(words: Words, found: Found) -> range:
    ends = (at for at in range(found.end, len(words)) if words.lower[at] in _BETWEEN_COMMANDS)
    return range(found.opening, next(ends, len(words)))


def _with(first: Found, used: set[int]) -> Found:
    return replace(first, lead=replace(first.lead, used=first.lead.used | used)) if used else first


def _before(words: Words, at: int) -> int:
    while at and words.lower[at - 1] in _BETWEEN_COMMANDS and words.lower[at - 1] != ")":
        at -= 1
    return at


def _belongs_to_a_move(words: Words, found: Found, live: list[Found]) -> bool:
    """Beside a move, "roll+hard" is part of it, and "I take the stairs" is story."""
    if found.form.verb is ROLL:
        throw = next((word for word in words.lower[found.end : found.end + 2] if tokens.dice(word)), MOVE_DICE)
        following = live[live.index(found) + 1 :]
        return throw == MOVE_DICE and not any(_parted_by(words, each, _THEN) for each in (found, *following[:1]))
    if found is not live[0] or found.form.stands_out or len(live) == 1:
        return False
    end = live[1].opening
    if found.form.verb is PICK:
        said = words.slice(found.end, max(end, found.end))
        return (
            not any(reading(said, options).options for options in _answerable(words, True)) and live[1].move is not None
        )
    if not found.move and not reads(words, found, end):  # "I shoot Dremmer, seize by force"
        return True
    is_story = not is_plain(words, found, end) and not (found.move and words.fork(found.end).at_known())
    return is_story and any(each.form.stands_out for each in live[1:]) and not _is_the_same(words, found, live[1])


def _is_the_same(words: Words, one: Found, other: Found) -> bool:
    """A move named twice, or with the one that it is a variation of: "to keep hold, I seize by force"."""
    if not (one.move and other.move):
        return one.form.verb is other.form.verb is APPROVE and other.opening <= one.end + 2
    pair = (one.move, other.move)
    alike = any(f"{a.name} or {b.name}" in (*a.aliases, *b.aliases) for a, b in (pair, pair[::-1]))
    base = words.vocabulary.rulebook.game.contest
    return (
        one.move is other.move or alike or (base in [m.name for m in pair] and all(m.flow == "conflict" for m in pair))
    )


def _answerable(words: Words, in_picks: bool) -> Sequence[Sequence[Option]]:
    return words.vocabulary.open or (lexicon(words.vocabulary.rulebook).lists if in_picks else ())


def _is_an_option(words: Words, first: Found, found: Found, in_picks: bool) -> bool:
    lists = [first.move.options] if first.move else _answerable(words, in_picks)
    part = _part(words, found)
    read = (reading(words.slice(found.start, part.stop), options) for options in lists)
    return any(each.options and (not each.unknown or (in_picks and not found.form.stands_out)) for each in read)


def _parted_by(words: Words, found: Found, marks: frozenset[str]) -> bool:
    return not marks.isdisjoint(words.lower[_before(words, found.opening) : found.opening])


def _is_a_command(words: Words, found: Found, end: int) -> bool:
    """ "…, then go aggro" and "and mark xp" are. "…, hand over the keys" is story."""
    vocabulary = words.vocabulary
    if not _opens_its_own_part(words, found):
        return False
    if found.form.stands_out or (found.form.verb.free_text and words.fork(found.end).next == ":"):
        return True
    if found.move:
        signs = (_is_aimed(words, found), _parted_by(words, found, _NEW_SENTENCE), is_plain(words, found, end))
        return sum(signs) >= 2
    said = words.lower[found.end : end]
    counts = any(word in _GAME_WORDS or word in vocabulary.counters or word[-1].isdecimal() for word in said)
    is_whole = counts or found.form.verb.harmless or len(found.form.stems) > 1 or vocabulary.by_mc
    return is_whole and is_plain(words, found, end) and reads(words, found, end)


def _opens_its_own_part(words: Words, found: Found) -> bool:
    """After a mark that can part commands, with no hedge, and with no subject but the writer's own."""
    vocabulary, mark = words.vocabulary, words.fork(found.opening).peek(-1)
    if not found.leads or found.aside or mark in ("", ":", "but") or (mark == "/" and " / " not in words.text):
        return False
    is_own = vocabulary.by_mc or all(map(vocabulary.is_own, found.lead.subjects[:1]))
    return is_own and english.HEDGES.isdisjoint(words.lower[found.opening : found.start])


def reads(words: Words, found: Found, end: int) -> bool:
    """Whether any of this verb's readers takes up the words after it, if only to refuse them."""
    part = Words(words.slice(0, max(end, found.end)), words.vocabulary)
    try:
        return any(form.verb.read(part.fork(after), found.lead) for form, after in found.forms)
    except Refusal:
        return True


def _is_aimed(words: Words, found: Found) -> bool:
    rest = words.fork(found.end)
    linked = rest.next in english.CLAUSE_WORDS | english.LINKS and rest.at_known(1)
    return rest.at_known() or linked or rest.next in ("vs", "with")


def is_plain(words: Words, found: Found, end: int) -> bool:
    """Whether only the game's own words follow this verb."""
    rest, vocabulary = words.fork(found.end), words.vocabulary
    while rest.at < end:
        word = rest.next
        if word == "(" or (word in ("for", "because") and rest.at > found.end and not found.move):
            return True
        if not (rest.take_known() or own_weapon(rest, vocabulary.sheet())):
            is_known = word in _PLAIN or word in vocabulary.stats or word in vocabulary.counters
            if not (is_known or any(map(str.isdecimal, word))):
                return False
            rest.at += 1
    return True
