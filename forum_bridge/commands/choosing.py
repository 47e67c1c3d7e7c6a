"""Which of a tag's verbs is its first command, and where that command ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from forum_bridge.commands import weighing
from forum_bridge.commands.finding import Found
from forum_bridge.commands.language import english, tokens
from forum_bridge.commands.language.lexicon import lexicon
from forum_bridge.commands.language.words import Words
from forum_bridge.commands.play.bonuses import MOVE_DICE
from forum_bridge.commands.verbs import APPROVE, PICK, ROLL
from forum_bridge.rules.model.moves import Move, Option
from forum_bridge.rules.model.options import reading


@dataclass(frozen=True, slots=True)
class Chosen:
    first: Found
    end: int  # of the first command
    rest: int | None  # where the next one starts
    rival: Found | None = None  # another move, which may be story or may be meant


def choose(words: Words, found: list[Found]) -> Chosen | None:
    """The first live verb is the command. Each later one is a part of it, the next command, a rival, or story."""
    if found and found[0].start == 0 and all(each.form.verb is PICK for each in found[1:]):
        return Chosen(found[0], len(words), None)
    if not (live := _live(words, found)):
        return None
    first, *later = live
    used = _passed_over(words, found, first)
    rival, in_picks = None, first.form.verb is PICK
    ends = [*(each.opening for each in later[1:]), len(words)]
    for each, end in zip(later, ends, strict=False):
        in_picks = in_picks or not english.PICK_WORDS.isdisjoint(words.lower[first.end : each.start])
        if _is_the_same(words, first, each) and not weighing.follows_then(words, each):
            first = _more_exact(words, first, each)
            used.update(range(each.start, each.end))
        elif _is_what_is_helped(first, each):
            used.update(range(each.start, weighing.part(words, each).stop))
        elif rival or _is_a_clause(words, first, each, in_picks):
            continue
        elif weighing.is_a_command(words, each, end) or _is_its_question(words, first, each):
            return Chosen(_having_used(first, used), weighing.end_before(words, each), each.opening)
        elif weighing.may_be_meant(words, each) and (first.move or not in_picks):
            rival = each
    return Chosen(_having_used(first, used), len(words), None, rival)


def _live(words: Words, found: list[Found]) -> list[Found]:
    """The verbs that are not denied, nor the reason for a bonus, nor the story around a move."""
    live = [each for each in found if not each.denied and not each.refers_back]
    purposes = [each for each in found if _is_a_purpose(words, each)]
    if purposes and all(_needs_a_purpose(words, each, purposes[0]) for each in live):
        live += purposes
    live = [each for each in live if not _is_an_npcs(words, each)] or live
    if any(each.move for each in live):
        return [each for each in live if not _is_a_moves_roll(words, each, live) and not _leads_in(words, each, live)]
    return live


def _is_a_purpose(words: Words, found: Found) -> bool:
    """The move in "roll+weird for opening my brain" and "I attack by seizing by force"."""
    return found.refers_back and not found.denied and words.lower[found.start - 1] in ("for", "by")


def _needs_a_purpose(words: Words, found: Found, purpose: Found) -> bool:
    return found.form.verb is ROLL or not (found.move or weighing.reads(words, found, purpose.start))


def _is_an_npcs(words: Words, found: Found) -> bool:
    """ "Dog Head is hunting me, I escape"."""
    vocabulary = words.vocabulary
    return not vocabulary.by_mc and any(vocabulary.character(name) in vocabulary.npcs for name in found.lead.subjects)


def _is_a_moves_roll(words: Words, found: Found, live: list[Found]) -> bool:
    """Beside a move, "roll+hard" is part of it. "roll 1d20" and "then roll+hard" are not."""
    if found.form.verb is not ROLL:
        return False
    throw = next((word for word in words.lower[found.end : found.end + 2] if tokens.dice(word)), MOVE_DICE)
    this_and_next = live[live.index(found) :][:2]
    return throw == MOVE_DICE and not any(weighing.follows_then(words, each) for each in this_and_next)


def _leads_in(words: Words, found: Found, live: list[Found]) -> bool:
    """Whether this is the story before a move, as in "I take the stairs and act under fire"."""
    if found is not live[0] or len(live) == 1 or found.form.verb is ROLL:
        return False
    following = live[1]
    if found.form.stands_out:  # "Under fire, I read the sitch"
        sets_the_scene = found.form.stems[0] in english.PLACES and following.move is not None
        return sets_the_scene and not weighing.follows_then(words, following) and found.move is not following.move
    if found.form.verb is APPROVE and not words.vocabulary.by_mc:  # "I accept single combat"
        return True
    end = following.opening
    if found.form.verb is PICK:  # "I pick the lock"
        said = words.slice(found.end, max(end, found.end))
        return following.move is not None and not any(reading(said, each).options for each in _answerable(words, True))
    if not found.move and not weighing.reads(words, found, end):  # "I shoot Dremmer, seize by force"
        return True
    if weighing.is_plain(words, found, end) or (found.move and words.fork(found.end).at_known()):
        return False
    return any(each.form.stands_out for each in live[1:]) and not _is_the_same(words, found, following)


def _passed_over(words: Words, found: list[Found], first: Found) -> set[int]:
    """The places of the verbs that do not count and, before the command, of all that is denied with them."""
    used = {at for each in found if each.denied or each.refers_back for at in range(each.start, each.end)}
    if first.start:
        denied = (each for each in found if each.denied and each.start < first.start)
        used = {at for at in used if at < first.start} | {at for each in denied for at in weighing.part(words, each)}
    return used


def _having_used(first: Found, used: set[int]) -> Found:
    return replace(first, lead=replace(first.lead, used=first.lead.used | used)) if used else first


def _is_the_same(words: Words, one: Found, other: Found) -> bool:
    """A move named twice, or with the one that it is a variation of: "to keep hold, I seize by force"."""
    if not (one.move and other.move):
        return one.form.verb is other.form.verb is APPROVE and other.opening <= one.end + 2  # "looks good, approve"
    is_a_variation = one.move.flow == other.move.flow == "conflict" and (
        words.vocabulary.rulebook.game.contest in (one.move.name, other.move.name)
    )
    is_one_name = _share_a_name(one.move, other.move) or _share_a_name(other.move, one.move)
    return one.move is other.move or is_a_variation or is_one_name


def _share_a_name(one: Move, other: Move) -> bool:
    """As "seduce or manipulate"."""
    return f"{one.name} or {other.name}" in (*one.aliases, *other.aliases)


def _more_exact(words: Words, first: Found, other: Found) -> Found:
    """In "seize by force to keep hold" and "seduce/manipulate", the second name says which move it is."""
    if not (first.move and other.move) or first.move is other.move:
        return first
    is_general = first.move.name == words.vocabulary.rulebook.game.contest
    if is_general or f"{first.move.name} or {other.move.name}" in other.move.aliases:
        return replace(first, forms=((other.form, first.end),))
    return first


def _is_what_is_helped(first: Found, other: Found) -> bool:
    """The second move in "help Marie go aggro on Dremmer"."""
    return bool(first.move and first.move.stat == "hx" and other.move and other.opening == first.opening)


def _is_a_clause(words: Words, first: Found, found: Found, in_picks: bool) -> bool:
    """A pick or an option, or the "Bish takes 1" of an approval."""
    if found.form.verb is PICK or (first.form.verb is APPROVE and found.lead.subjects):
        return True
    said = words.slice(found.start, weighing.part(words, found).stop)
    lists = [first.move.options] if first.move else _answerable(words, in_picks)
    may_have_story = in_picks and not found.form.stands_out
    return any(read.options and (may_have_story or not read.unknown) for read in (reading(said, o) for o in lists))


def _is_its_question(words: Words, first: Found, found: Found) -> bool:
    """ "read a sitch, ask who is in charge"."""
    is_meant = found.leads and not found.aside and english.HEDGES.isdisjoint(words.lower[found.opening : found.start])
    return bool(first.move and first.move.questions) and found.form.text == "ask" and is_meant


def _answerable(words: Words, in_picks: bool) -> Sequence[Sequence[Option]]:
    return words.vocabulary.open or (lexicon(words.vocabulary.rulebook).lists if in_picks else ())
