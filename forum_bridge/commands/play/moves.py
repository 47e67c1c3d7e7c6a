"""Reading a move: the words straight after its name, then its clauses in any order."""

from dataclasses import replace

from forum_bridge.commands.language.words import Lead, Words
from forum_bridge.commands.play import bonuses, direct_object, stray_names, stray_weapons, stray_words
from forum_bridge.commands.play.clauses import Clauses
from forum_bridge.commands.play.notes import Doubt
from forum_bridge.commands.play.walk import Walk
from forum_bridge.rules.model import names
from forum_bridge.rules.model.commands import Act
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.refusal import Refusal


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


def read_clauses(words: Words, lead: Lead, found: Clauses) -> Doubt | None:
    """Give every word but the verb's a role: those after it first, then those before. Judge what is left."""
    walk = Walk(words, found)
    rest_of_the_name = _rest_of_the_name(words, found.move)
    used = lead.used | rest_of_the_name
    thing = direct_object.take(walk, rest_of_the_name)
    walk.read(len(words), used)
    if lead.start:
        walk.read_before(lead.start, used)
    if thing:
        direct_object.place(walk, thing)
    if not walk.loose:
        return None
    return stray_names.judge(walk) or stray_weapons.judge(walk) or stray_words.judge(walk)


def _rest_of_the_name(words: Words, move: Move | None) -> frozenset[int]:
    """The places of "by force" in "seize the peaches by force", even with a slip in it."""
    tail = move.name.split()[1:] if move else []
    if len(tail) == 2 and tail[0] == "by" and "by" in words.lower[words.at :]:
        for at in range(words.at, len(words) - 1):
            if words.lower[at] == "by" and names.slips(words.lower[at + 1], tail[1]) is not None:
                return frozenset((at, at + 1))
    return frozenset()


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
