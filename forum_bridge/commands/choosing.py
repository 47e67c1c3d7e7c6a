"""Which of a tag's verbs is its first command, where that command ends, and whether it is meant."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.commands.finding import Found
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.bonuses import MOVE_DICE
from forum_bridge.commands.verbs import APPROVE, PICK, ROLL
from forum_bridge.rules.model.commands import Command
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
_BETWEEN_COMMANDS = english.SEPARATORS | english.JOINERS | {"+"}
_ASKS = ("do i", "does", "is it", "is this", "is that", "am i", "will i", "did i", "shall i", "do we")


@dataclass(frozen=True, slots=True)
class Chosen:
    first: Found
    end: int  # of the first command
    rest: int | None  # where the next one starts
    rival: Found | None = None  # another move, which may be story or may be meant


def choose(words: Words, found: list[Found]) -> Chosen | None:
    if found and found[0].start == 0 and all(each.form.verb is PICK for each in found[1:]):
        return Chosen(found[0], len(words), None)
    live = [each for each in found if not each.denied and not each.refers_back]
    if all(each.form.verb is ROLL for each in live):  # "roll+weird for opening my brain"
        live += [
            each for each in found if each.refers_back and not each.denied and words.lower[each.start - 1] == "for"
        ]
    if any(each.move for each in live):
        live = [each for each in live if not _belongs_to_a_move(words, each, live)]
    if not live:
        return None
    first, *later = live
    used = {at for each in found if each.denied or each.refers_back for at in range(each.start, each.end)}
    if first.start:
        used -= set(range(first.start, len(words)))
        used |= {at for each in found if each.denied and each.start < first.start for at in _part(words, each)}
    rival, in_picks = None, first.form.verb is PICK
    for index, each in enumerate(later):
        end = later[index + 1].opening if index + 1 < len(later) else len(words)
        in_picks = in_picks or bool(english.PICK_WORDS & set(words.lower[first.end : each.start]))
        if _is_the_same(words, first, each) and not _is_parted(words, each, hard=True, only_then=True):
            if first.move and first.move.name == words.vocabulary.rulebook.game.contest and each.move is not first.move:
                first = replace(first, forms=((each.form, first.end),))
            used.update(range(each.start, each.end))
        elif (
            each.form.verb is PICK
            or (first.form.verb is APPROVE and each.lead.subjects)
            or _is_an_option(words, first, each, in_picks)
        ):
            continue
        elif _is_a_command(words, each, end) and rival is None:
            return Chosen(_with(first, used), _before(words, each.opening), each.opening)
        elif each.move and (
            each.form.stands_out
            or (each.leads and not each.aside and (_is_aimed(words, each) or _is_parted(words, each, True, True)))
        ):
            rival = rival or (each if first.move or not in_picks else None)
    return Chosen(_with(first, used), len(words), None, rival)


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
        return throw == MOVE_DICE and not any(_is_parted(words, each, True, True) for each in (found, *following[:1]))
    if found is not live[0] or found.form.stands_out or len(live) == 1:
        return False
    end = live[1].opening
    if found.form.verb is PICK:
        said = words.slice(found.end, max(end, found.end))
        return (
            not any(reading(said, options).options for options in _answerable(words, True)) and live[1].move is not None
        )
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


def _is_parted(words: Words, found: Found, hard: bool, only_then: bool = False) -> bool:
    between = set(words.lower[_before(words, found.opening) : found.opening])
    return bool(
        between & ({"then", ";"} if only_then else english.FULL_STOPS | {"then"} if hard else _BETWEEN_COMMANDS)
    )


def _is_a_command(words: Words, found: Found, end: int) -> bool:
    """ "…, then go aggro" and "and mark xp" are. "…, hand over the keys" is story."""
    if not found.leads or found.aside or not found.opening or words.lower[found.opening - 1] in (":", "but"):
        return False
    if words.lower[found.opening - 1] == "/" and " / " not in words.text:
        return False
    if found.lead.subjects and not words.vocabulary.by_mc and not words.vocabulary.is_own(found.lead.subjects[0]):
        return False
    if english.HEDGES & set(words.lower[found.opening : found.start]):
        return False
    if found.form.stands_out or (found.form.verb.free_text and words.lower[found.end : found.end + 1] == [":"]):
        return True
    if found.move:
        is_aimed = _is_aimed(words, found)
        return (is_aimed or _is_parted(words, found, hard=True)) and (
            is_plain(words, found, end) or (is_aimed and _is_parted(words, found, hard=True))
        )
    said = words.lower[found.end : end]
    counts = any(word in _GAME_WORDS or word in words.vocabulary.counters or word[-1].isdecimal() for word in said)
    is_whole = counts or found.form.verb.harmless or len(found.form.stems) > 1 or words.vocabulary.by_mc
    return is_whole and is_plain(words, found, end)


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
        if not rest.take_known():
            is_known = word in _PLAIN or word in vocabulary.stats or word in vocabulary.counters
            if not (is_known or any(map(str.isdecimal, word))):
                return False
            rest.at += 1
    return True


def check_meant(words: Words, first: Found) -> None:
    """Refuse a command that is asked about, put off or taken back. Its plain form is offered by the caller."""
    hedge = _hedge_before(words, first) if first.start else None
    if hedge := hedge or words.find(english.RETRACTIONS):
        raise Unmeant(hedge)


def _hedge_before(words: Words, first: Found) -> str | None:
    before = words.until(first.start)
    stops = [at for at, word in enumerate(before.lower) if word in (".", "!", "?", ";")]
    said = f" {' '.join(before.lower[stops[-1] + 1 if stops else 0 :])} "
    for phrase in english.NOT_HEDGES:
        said = said.replace(f" {phrase} ", " ")
    own_part = set(before.lower[first.opening :])
    hedges = [
        word for word in said.split() if word in english.CONDITIONS or (word in english.HEDGES and word in own_part)
    ]
    asks = "?" in words.lower[first.end :] and said.strip().startswith(_ASKS)
    return next(iter(hedges), "?" if asks else None)


class Unmeant(Refusal):
    def __init__(self, word: str) -> None:
        super().__init__(f"With “{word}” in it, I can't tell that you mean this now, and it can't be taken back.")


def check_lead(words: Words, first: Found, command: Command) -> None:
    """Only a move's reader looks before its verb, so for any other, what stands there must be idle talk."""
    for at in range(first.opening):
        word = words.lower[at]
        matters = word in english.NEGATIONS - {"no"} or any(map(str.isdecimal, word)) or words.fork(at).at_known()
        if at not in first.lead.used and (
            matters or any(reading(word, each).options for each in words.vocabulary.open)
        ):
            raise Refusal(
                f"I don't know what to do with “{words.slice(0, first.opening)[:60]}”.", command, example=True
            )
