"""An open question as one viewer is shown it: who is asked, and the commands that would answer it."""

from dataclasses import dataclass, replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.options import choice_of
from forum_bridge.rules.model.remarks import Aim
from forum_bridge.rules.model.state import Game, Question, Roll, Title
from forum_bridge.rules.play import conflict, picks


@dataclass(frozen=True, slots=True)
class Waiting:
    question: Question
    title: Title | None
    accounts: tuple[str, ...]  # the accounts that are asked
    lines: tuple[c.Command, ...]  # commands that would answer it
    roll: Roll | None = None  # the roll that the picks are for, given only if the viewer is the one asked
    enemy: str | None = None  # in a conflict, the enemy of the side that is asked
    aim: Aim | None = None  # given if that side can choose whom to strike


def waiting(game: Game, question: Question, of_its_entry: list[Question], viewer: str | None) -> Waiting:
    entry, accounts = game.entries.get(question.entry), game.addressees(question)
    mc_for_player = viewer not in accounts and viewer in game.judges(entry)
    if question.called and mc_for_player:  # nobody can roll for a player
        return Waiting(question, None, accounts, (c.Reject(question.entry),))
    plays_several = question.kind in ("call", "session") and len(game.characters_of(accounts[0])) > 1
    is_ambiguous = any(_could_be_confused(game, question, other) for other in of_its_entry)
    who = question.character if mc_for_player or plays_several or is_ambiguous else None
    wait = Waiting(question, entry.title if entry else None, accounts, _lines(game, question, who))
    if entry is None or question.kind not in ("picks", "invite") or (side := entry.side(question.character)) is None:
        return wait
    return replace(
        wait,
        roll=side.roll if viewer in accounts else None,
        enemy=side.enemy if entry.is_conflict else None,
        aim=conflict.aim_of(game, entry, side),
    )


def _could_be_confused(game: Game, one: Question, other: Question) -> bool:
    """Whether one person is asked to pick for two characters in the same way, so that an answer must say "as"."""
    same_way = one.sealed == other.sealed and (one.kind == "untenable") == (other.kind == "untenable")
    both_pick = bool(one.options and other.options) and one.character != other.character
    return same_way and both_pick and not set(game.addressees(one)).isdisjoint(game.addressees(other))


def _lines(game: Game, question: Question, who: str | None) -> tuple[c.Command, ...]:
    """Commands that answer a question: one example, or every choice if only one is picked. `who` follows "as"."""
    number, options = question.entry, question.options
    left = [option for option in options if option.name not in question.have]
    if number in game.entries and game.entries[number].title.prize:
        left.sort(key=lambda option: not option.objective)  # whoever names a prize most likely wants it
    match question.kind:
        case "approval":
            return (c.Approve(number),)
        case "enemy" if question.character:
            return (c.WriteNpc(question.character, cast.SAMPLE_NPC),)
        case "enemy":
            return (c.NameEnemy(number, cast.some_enemy(game)),)
        case "session":
            others = cast.other_pcs(game, question.character or "")
            return tuple(c.KnowsBetter(other, who=who) for other in (*others[:1], None))
        case "call" if call := question.called:
            act = c.Act(call.move, who, enemy=call.enemy, ally=call.ally, weapon=call.weapon, prize=call.prize)
            return (replace(act, modifiers=call.modifiers, stat=call.stat, edges=call.edges),)
        case "say":
            return (c.Say("the old bridge", number, who),)
        case "invite" if game.sheets[question.character or ""].status != "active":
            return (c.Yield(number, who),)
        case "invite":
            ranking = tuple(choice_of(option, options) for option in left if not option.needs_ally)
            return c.Answer(ranking, number, who), c.Act(None, who, entry=number), c.Yield(number, who)
        case "picks":
            side = game.entries[number].side(question.character)
            assert side is not None
            ally = next(iter(cast.other_pcs(game, side.character)), None) or cast.some_enemy(game)
            usable = [option for option in left if option in picks.available(game, side)]
            chosen = sorted(usable, key=lambda option: option.needs_ally)[: question.count]
            return (c.Answer(tuple(choice_of(option, options, ally) for option in chosen), number, who),)
        case "given" if question.count > 1:
            return (c.Answer(tuple(choice_of(option, options) for option in left[: question.count]), number, who),)
        case _:
            return tuple(c.Answer((choice_of(option, options),), number, who) for option in left)
