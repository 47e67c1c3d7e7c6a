"""Reading a move: the words straight after its name, then its clauses in any order."""

from dataclasses import replace

from forum_bridge.commands.language import english
from forum_bridge.commands.language.english import LINKS
from forum_bridge.commands.language.values import checked_name
from forum_bridge.commands.language.vocabulary import resembles
from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play import bonuses, notes, picks, stray_words, this_move
from forum_bridge.commands.play.clauses import Clauses, own_weapon, stranger, stretch, target
from forum_bridge.commands.play.walk import Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act, Choice
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.options import is_pick_from
from forum_bridge.rules.model.refusal import Refusal

_NO_OBJECT = english.JOINERS | english.REASONS | english.POLITE | english.NEGATIONS | english.HEDGES | english.PLACES
_NO_OBJECT |= {"roll", "rolling", "move", "i", "now", "again", "or", "check", "by", "instead", "here", "time"}
_MAY_FOLLOW_A_NAME = _NO_OBJECT | english.FILLER | LINKS | english.PRONOUNS


def act(words: Words, lead: Lead, move: Move | None) -> Act:
    found = Clauses.after(lead, move)
    if lead.subjects and words.vocabulary.character(lead.subjects[0]) in words.vocabulary.npcs and move:
        raise Refusal(f"NPCs never roll, so {lead.subjects[0]} makes no moves. The MC deals their harm.")
    if len(lead.subjects) > 1:
        raise Refusal(f"A move is one character's, and this names {names.listed(lead.subjects)}.")
    doubt = read_clauses(words, lead, found)
    surplus = _lift_stray_targets(words, move, found) if move else None
    if move and move.stat == "hx" and found.ally is None:
        found.ally, found.enemy = found.enemy, None
    try:
        bonuses.settle(words, found)
    except bonuses.HeldAlready as refusal:
        found.modifiers.remove(refusal.term)
        refusal.line = _command(found)
        raise
    command = _command(found)
    if move and found.ally and move.ally == "none" and not any(option.needs_ally for option in move.options):
        raise Refusal(f"{move.name.capitalize()} is not made for an ally.", replace(command, ally=None), example=True)
    if surplus:
        raise Refusal(f"A move has one enemy and one ally, so there is no place for {surplus}.", command, example=True)
    if doubt:
        raise doubt.refusal(command)
    bonuses.check_total(command)
    return command


def _command(found: Clauses) -> Act:
    return Act(
        found.move.name if found.move else None,
        who=found.who,
        enemy=found.enemy,
        ally=found.ally,
        weapon=found.weapon,
        prize=found.prize,
        modifiers=tuple(found.modifiers),
        orders=found.orders,
        then=found.then,
        choices=tuple(found.choices),
        entry=found.entry,
        last_roll=found.last_roll and found.entry is None,
        stat=found.stat,
        rating=found.rating,
        more_harm=tuple(found.more_harm),
    )


def read_clauses(words: Words, lead: Lead, found: Clauses) -> notes.Doubt | None:
    """Give every word but the verb's a role: those after it first, then those before."""
    walk = Walk(words, found)
    used = lead.used | _rest_of_the_name(words, found.move)
    thing = _object(walk, used)
    walk.read(len(words), used)
    if lead.start:
        walk.story = walk.explains = False
        walk.words = words.until(lead.start)
        walk.read(lead.start, used)
        walk.words, words.at = words, len(words)
    if thing:
        _place(walk, *thing, by_force=len(used) > len(lead.used))
    if not walk.loose:
        return None
    return _run_on(walk) or notes.judge_names(walk) or notes.judge_weapons(walk) or stray_words.judge(walk)


def _rest_of_the_name(words: Words, move: Move | None) -> frozenset[int]:
    """The places of "by force" in "seize the peaches by force", even with a slip in it."""
    tail = move.name.split()[1:] if move else []
    if len(tail) == 2 and tail[0] == "by" and "by" in words.lower[words.at :]:
        for at in range(words.at, len(words) - 1):
            if words.lower[at] == "by" and names.slips(words.lower[at + 1], tail[1]) is not None:
                return frozenset((at, at + 1))
    return frozenset()


def _object(walk: Walk, used: frozenset[int]) -> tuple[int, int] | None:
    """Pass over what the verb is done to, and give its place. A word of a name is enough here: "read bish"."""
    words = walk.words
    if this_move.past_roll(words, walk.found):
        return None
    rest = words.fork(words.at)
    rest.skip()
    parted = rest.at > words.at and rest.peek(-1) != ":"
    linked = rest.next in ("on", "at", "of", "over", "from") or (rest.next == "by" and rest.at not in used)
    if linked and (rest.peek(1) in ("attack", "harm") or picks.band(rest.fork(rest.at))):
        return None
    rest.at += linked
    start = rest.at
    if rest.at_known(expected=not parted) or (rest.next in english.ARTICLES and rest.at_known(1)):
        target(rest, "")
    elif _is_no_object(walk, rest, parted) or (rest.next in LINKS and not linked):
        return None
    else:
        stretch(rest.fork(start), rest)
        if not _may_be_done_to(walk, start, rest.at, parted):
            return None
    words.at = rest.at
    return start, rest.at


def _may_be_done_to(walk: Walk, start: int, end: int, parted: bool) -> bool:
    """Whether these words, which name nobody in the game, could be the move's prize or someone new."""
    words, move = walk.words, walk.move
    thing, before = words.slice(start, end), words.lower[start - 1]
    if thing.replace(" ", "").isdecimal() and end > start + 1:  # "fight free 2 3"
        return False
    # "seize control" could name a prize, but "lay down covering fire" can only be a pick.
    if move and start and is_pick_from([Choice(thing)], move.options):
        return move.flow == "conflict" and not parted and before != "force"
    if walk.aimed or (move is not None and move.ally != "none") or names.is_forced(thing):
        return not _describes_someone(words, start, end)
    return before == "from" or (end == start + 1 and thing[0].isupper() and not parted)


def _describes_someone(words: Words, start: int, end: int) -> bool:
    """ "old Dremmer" and "between me" are no new names. They are left to the note, where a name is found."""
    is_short = end - start <= 3 and words.slice(start, start + 1).islower()
    ends_in_a_name = any(words.fork(at).known() == end for at in range(start + 1, end))
    return words.lower[start] == "between" or (is_short and ends_in_a_name and "of" not in words.lower[start:end])


def _is_no_object(walk: Walk, words: Words, parted: bool) -> bool:
    word, vocabulary = words.next, words.vocabulary
    is_adverb = word.endswith("ly") and not words.is_capital()
    if words.at_clause() or word in _NO_OBJECT or word in vocabulary.stats or is_adverb:
        return True
    may_be_a_prize = walk.move and walk.move.flow == "conflict" and not parted and words.peek(-1) != "force"
    if not may_be_a_prize and own_weapon(words.fork(words.at), vocabulary.sheet(walk.found.who)):
        return True
    return (parted or words.peek(-1) == ":") and not _is_a_name_alone(words)


def _is_a_name_alone(words: Words) -> bool:
    """After a comma or a colon, only a short name with a capital is one."""
    rest, vocabulary = words.fork(words.at), words.vocabulary
    thing = stretch(words.fork(words.at), rest)
    is_name = resembles(thing, (*vocabulary.pcs, *vocabulary.cast.parts)) or all(w[0].isupper() for w in thing.split())
    return is_name and len(thing.split()) < 4 and words.next not in english.FILLER and rest.at_clause()


def _place(walk: Walk, start: int, end: int, by_force: bool) -> None:
    """What the verb is done to is its ally, its enemy or its prize."""
    words, found, move, vocabulary = walk.words.fork(end), walk.found, walk.move, walk.words.vocabulary
    start += words.lower[start] in english.ARTICLES - {"the"} and words.fork(start + 1).known() == end
    text, before = checked_name(words.slice(start, end).removeprefix("@")), words.lower[start - 1]
    is_known = vocabulary.character(text) is not None
    has_prize = move is not None and move.flow == "conflict" and move.ally == "none"
    is_held = before == "of" and words.lower[start - 2] == "hold"
    is_against = before in ("from", "on", "at", "by", "force") or (before == "of" and not is_held)
    is_someone = (words.fork(start).is_capital() or is_against) and not names.is_forced(text)
    if words.lower[end - 1] in english.PRONOUNS and end == start + 1:
        named = found.enemy or found.ally or any(each.kind in ("name", "owner") for each in walk.loose)
        if not named and not (has_prize and text.lower() == "it"):
            stranger(words, start)
    elif move and move.ally != "none" and found.ally is None and before != "from":
        owner = words.fork(start).owner() if move.stat == "hx" else None  # "interfere with Marie's attempt"
        found.ally = text if is_known else owner or stranger(words, start)
    elif has_prize and not (is_against and found.enemy is None) and _is_prize(words, start, found, is_held, by_force):
        found.prize = names.unquoted(text)
        if not (found.enemy or is_held or names.is_forced(text)):
            found.enemy = _holder(words.fork(start), text)
    elif found.enemy is None:
        rest = words.fork(start)
        owner = rest.owner()
        found.enemy = text if is_known else owner if owner and rest.next in english.BODY else stranger(words, start)
    elif is_known or (walk.aimed and walk.harmful and is_someone):
        found.once("enemy", text, words, start)


def _holder(prize: Words, text: str) -> str | None:
    """Dremmer, in "seize Dremmer's knife"."""
    owner = prize.owner()
    if owner is None or prize.vocabulary.is_own(owner):
        return None
    if "back" in prize.lower:  # then it is someone else who has it
        raise Refusal(f"From whom do you take {text} back? Say so with “vs”.")
    return owner


def _is_prize(words: Words, start: int, found: Clauses, is_held: bool, by_force: bool) -> bool:
    vocabulary, text = words.vocabulary, words.slice(start, words.at)
    if found.enemy or is_held or names.is_forced(text):
        return True
    if vocabulary.character(text) or (resembles(text, (*vocabulary.pcs, *vocabulary.cast.parts)) and "'s " not in text):
        return False
    if found.move and not by_force and is_pick_from([Choice(text)], found.move.options):
        raise Refusal("Options go last, after “pick”.", words.without(start, start, ", pick"))
    return (
        by_force or text[0].islower() or text[0].isdecimal() or "'s " in text or words.lower[start] in english.ARTICLES
    )


def _run_on(walk: Walk) -> notes.Doubt | None:
    """In "vs Dremmer Keeler kicks the door" the story has run into the command, which may be cut short."""
    words, enemy = walk.words, walk.found.enemy
    if not (enemy and walk.aimed):
        return None
    for loose in walk.loose:
        follows = loose.start and words.text[: words.spans[loose.start][0]].rstrip().endswith(enemy)
        if not follows or loose.text in _MAY_FOLLOW_A_NAME or names.is_forced(loose.text):
            continue
        is_story = loose.kind == "word" and walk.harmful and not loose.text.endswith(("ing", "ly"))
        if loose.kind == "name" or (is_story and "vs" in words.lower[max(0, loose.start - 3) : loose.start]):
            return notes.Doubt(f"I can't tell where the name ends after “{enemy}”. Put a comma there.", either=True)
    return None


def _lift_stray_targets(words: Words, move: Move, found: Clauses) -> str | None:
    """In `seize, pick control vs Dremmer` the enemy is the move's, since control takes none. Returns a second one."""
    if not any(choice.enemy or choice.ally for choice in found.choices):
        return None
    surplus: list[str] = []
    same = words.vocabulary.same
    if not any(option.needs_enemy for option in move.options):
        named = [choice.enemy for choice in found.choices if choice.enemy]
        found.enemy = found.enemy or next(iter(named), None)
        surplus += [name for name in named if not same(name, found.enemy)]
        found.choices = [replace(choice, enemy=None) if choice.enemy else choice for choice in found.choices]
    if not any(option.needs_ally for option in move.options):
        named = [choice.ally for choice in found.choices if choice.ally]
        found.ally = found.ally or next(iter(named), None)
        surplus += [name for name in named if not same(name, found.ally)]
        found.choices = [replace(choice, ally=None) if choice.ally else choice for choice in found.choices]
    return next(iter(surplus), None)
