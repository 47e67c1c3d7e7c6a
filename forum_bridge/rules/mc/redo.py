"""Resolving a move again with the same dice: unchanged, as a different move, or against a different enemy."""

from dataclasses import replace

from forum_bridge.rules.characters import cast, own_moves
from forum_bridge.rules.harm import effects
from forum_bridge.rules.mc import undo
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model import renaming
from forum_bridge.rules.model.commands import Act, NameEnemy, Redo, Undo
from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.names import listed
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Side
from forum_bridge.rules.play import conflict, flow, history, new_move, rolling
from forum_bridge.rules.rulebook import own
from forum_bridge.rules.turn import Turn


def redo(turn: Turn, command: Redo) -> None:
    number = history.find(turn, command.which)
    history.check_judge(turn, number)
    if command.meant is None:
        rework(turn, _redoable(turn, number), r.OfGame("redone"))
        return
    try:
        entry = _as_meant(turn, number, command.meant)
    except Refusal as refusal:
        refusal.map_lines(lambda line: Redo(number, line) if isinstance(line, Act) else line)
        raise
    rework(turn, entry, r.OfGame("redone"))


def _as_meant(turn: Turn, number: int, meant: Act) -> Entry:
    """The entry with the intended move and the same dice. If the move is the same, old picks stay unless restated."""
    game, maker = turn.game, renaming.today(turn.game, history.title(turn, number).who)
    move = own_moves.find(turn, meant.who or (maker if maker in game.sheets else None), meant.move)
    if move is None:
        raise Refusal(f"Say which move #{number} was meant to be.")
    entry = _from_plain_dice(turn, number, move) or _redoable(turn, number)
    sheet = cast.pc(game, meant.who) if meant.who else game.sheets[entry.sides[0].character]
    old = next((side for side in entry.sides if side.character == sheet.name and side.roll), entry.sides[0])
    if sheet.name != old.character:
        cast.able(sheet)
    side = new_move.side_for(turn, sheet, move, meant)
    cause = f"#{number} was rolled with {old.edge or 'two dice'}, and that can't change once the dice are known."
    if meant.edges and side.edge != old.edge:
        raise Refusal(cause, replace(meant, edges=()))
    if side.named != old.named and rolling.edges_from_moves(game, side) != rolling.edges_from_moves(game, old):
        raise Refusal(cause, replace(meant, named=tuple(each.reason for each in old.named)))
    side = replace(side, roll=old.roll, edge=old.edge)
    if move.name == old.move.name:
        side = replace(side, ranking=side.ranking or old.ranking, given=old.given)
    title = replace(entry.title, who=sheet.name, what=move.name, enemy=side.enemy, ally=side.ally, prize=meant.prize)
    # A conflict keeps its other sides as long as this one still fights the same people.
    if entry.is_conflict and (side.character, move.flow) == (old.character, old.move.flow):
        if old.character == entry.title.who and side.enemy == old.enemy:
            return conflict.with_side(replace(entry, title=title), side)
        if old.character != entry.title.who and side.enemy in (old.enemy, *entry.others(old)):
            return conflict.with_side(entry, replace(side, joined_after=old.joined_after))
    if rolled := [other.character for other in entry.sides[1:] if other.roll]:
        have = "have" if rolled[1:] else "has"
        raise Refusal(f"{listed(rolled)} {have} rolled in #{number}, so it must stay that fight. It can be undone.")
    if move.flow and side.enemy in game.sheets:
        others = {key: each for key, each in game.entries.items() if key != number}
        conflict.check_target(replace(game, entries=others), side)
    endings = {sheet.name: meant.then} if meant.then and move.flow == "single combat" else {}
    return Entry(number, title, (side,), endings=endings, shown_to=entry.shown_to)


def _from_plain_dice(turn: Turn, number: int, move: Move) -> Entry | None:
    """If entry `number` is a character's plain "roll 2d6", that entry with its dice used for `move`."""
    title = renaming.as_of_today(turn.game, history.title(turn, number))
    if history.move(turn, number) or title.what != "roll 2d6" or title.who not in turn.game.sheets:
        return None
    roll = next(fact.roll for fact in history.facts(turn, number) if isinstance(fact, e.Rolled))
    return Entry(number, title, (Side(cast.able(turn.game.sheets[title.who]).name, move, roll=roll, edge=roll.edge),))


def _redoable(turn: Turn, number: int) -> Entry:
    entry = history.move(turn, number)
    if entry is None or not any(side.roll for side in entry.sides):
        raise Refusal(f"#{number} is not a rolled move, so it can only be undone.", Undo(number))
    if entry.is_conflict and not entry.landed and number not in turn.game.entries:
        raise Refusal(f"#{number} ended without a reveal, so its picks stay sealed.")
    done = history.in_effect(turn, number)
    for name in (side.character for side in entry.sides):
        if name not in turn.game.sheets:
            raise Refusal(f"The game has no {name} now, so #{number} can't be worked again.")
        felled_here = any(isinstance(fact, e.StatusSet) and fact.name == name for fact in done)
        if not turn.game.sheets[name].in_play and not felled_here:
            raise Refusal(f"{name} is {turn.game.sheets[name].status}.")
    return entry


def _with_current_move(turn: Turn, side: Side) -> Side:
    """The side with the move as the rulebook now defines it, unless its picks or its roll would no longer fit."""
    move = own.of_characters(turn.context.rulebook, turn.game.moves, side.character).get(side.move.name)
    names = {option.name for option in move.options or move.questions} if move else set()
    kept = all(pick.option in names for pick in side.ranking + side.given)
    usable = move and kept and move.flow == side.move.flow and not move.no_roll
    return replace(side, move=move) if move and usable else side


def rework(turn: Turn, entry: Entry, why: r.Remark) -> None:
    """Undo an entry if it is in effect, and resolve it again from its dice. `why` is the notice that is posted."""
    if entry.sides[0].enemy == entry.sides[0].character:
        raise Refusal(f"{entry.title.who} has since taken the name of the enemy in #{entry.number}.")
    turn.enter(entry.number, entry.title)
    if history.in_effect(turn, entry.number):
        open_already = set(turn.game.questions)
        undo.reverse(turn, entry.number, why)
        # The undo has reopened any call of the MC's, but the redone move still answers it.
        turn.close_questions(lambda question: question.called and question.id not in open_already)
    else:
        turn.publish(why)
    # The undo has given back all the help that the roll used, but only the best counts.
    replaced = {old for each in turn.game.effects.values() if each.aside is None for old in each.replaces}
    effects.remove(turn, [each for each in turn.game.effects.values() if each.id in replaced])
    sides = []
    for old in entry.sides:
        side = (
            rolling.rolled(turn.game, entry.number, _with_current_move(turn, old), old.roll.dice) if old.roll else old
        )
        sides.append(replace(side, given=side.given[: side.band.mc_picks + side.band.enemy_picks]))
    entry = replace(entry, sides=tuple(sides), outcome=None, landed=False)
    first = entry.sides[0]
    if entry.is_conflict or first.roll is None:
        flow.advance(turn, entry)
    elif first.move.flow and first.enemy in turn.game.sheets:
        conflict.open(turn, entry, first.roll.dice, fresh=False)
    else:
        new_move.work(turn, entry, first.roll.dice, fresh=False)


def name_enemy(turn: Turn, command: NameEnemy) -> None:
    """The MC's `enemy` command: give a move its enemy, or a different one. A finished move is redone."""
    asked = sorted({question.entry for question in turn.game.questions.values() if question.kind == "enemy"})
    if command.which is None and len(asked) != 1:
        raise Refusal("Say which move, by its number.", replace(command, which=asked[0] if asked else "last"))
    number = asked[0] if command.which is None else history.find(turn, command.which)
    entry = turn.game.entries.get(number) or history.move(turn, number)
    if entry is None or entry.is_conflict or not history.in_effect(turn, number):
        raise Refusal(f"#{number} is not a move whose enemy can be changed.")
    enemy = cast.present(turn.game, command.name, turn.by_mc)
    side = entry.sides[0]
    if enemy == side.character:
        raise Refusal(f"{enemy} can't be their own enemy.")
    strangers = {question.character for question in turn.questions(number) if question.kind == "enemy"} - {None}
    ranking = tuple(
        replace(pick, enemy=None) if pick.enemy in strangers or not strangers else pick for pick in side.ranking
    )
    side = replace(side, enemy=enemy, ranking=ranking)
    entry = replace(entry, sides=(side,), title=replace(entry.title, enemy=enemy))
    into_conflict = side.move.flow and enemy in turn.game.sheets
    if into_conflict:
        conflict.check_target(turn.game, side)
    if side.roll is None and not entry.landed:
        flow.advance(turn, replace(entry, outcome=None), announce=True)
    elif entry.landed or entry.outcome or into_conflict:
        _redoable(turn, number)
        rework(turn, entry, r.OfCharacter("enemy named, redone", enemy))
    else:
        flow.advance(turn, entry)
        if number in turn.game.entries:
            turn.acknowledge(r.OfCharacter("enemy named", enemy))
