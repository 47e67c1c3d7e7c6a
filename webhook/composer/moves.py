"""The fields for making a move, spending hold and firing overwatch."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from forum_bridge import commands
from forum_bridge.rules.model.commands import Act, Choice, Command, FireOverwatch, SpendHold
from forum_bridge.rules.model.moves import Move, typed
from forum_bridge.rules.model.refusal import LARGEST_MODIFIER
from forum_bridge.rules.model.state import Edge, Effect, Game, Sheet, Term
from forum_bridge.rules.play.single_combat import ENDINGS
from webhook.composer import fields
from webhook.composer.form import Form, named
from webhook.composer.rehearsal import Rehearsal


def builders(form: Form, rehearsal: Rehearsal, sheet: Sheet) -> dict[str, Callable[[], Command]]:
    """A function for each thing that a character can do, by label. It adds the fields and builds the command."""
    game = rehearsal.game
    found: dict[str, Callable[[], Command]] = {}
    if game.hold(sheet.name):
        found["spend hold"] = partial(_spend, form, game, sheet)
    for watch in game.held_by(sheet.name):
        if watch.on == "fire":
            found["fire overwatch"] = partial(_fire, form, game, sheet, watch)
    for move in rehearsal.page.rulebook.moves.values():
        found[move.name] = partial(_act, form, rehearsal, sheet, move)
    return found


def _act(form: Form, rehearsal: Rehearsal, sheet: Sheet, move: Move) -> Act:
    game = rehearsal.game
    enemy = None if move.stat == "hx" else fields.enemy(form, game, sheet)
    if move.ally == "none":
        ally = fields.ally_for(form, game, sheet, move.menu)
    else:
        only_pcs = move.stat == "hx" or any(option.needs_pc for option in move.menu)
        label = "Target" if move.hostile else "Ally"
        ally = fields.ally(form, game, sheet, only_pcs, optional=move.ally == "optional", label=label)
    stat = form.select("stat", "Stat", named(move.stats)) if move.stats else None
    weapon = fields.weapon(form, game, sheet) if _can_harm(move) else None
    prize = form.text("prize", "Prize") if any(option.objective for option in move.menu) else ""
    ordered = not move.no_roll and any(effect.orders for effect in game.held_by(sheet.name))
    act = Act(
        move.name,
        who=sheet.name,
        enemy=enemy,
        ally=None if move.ally == "none" else ally,
        weapon=weapon,
        stat=stat,
        prize=prize or None,
        modifiers=() if move.no_roll else _modifiers(form),
        edges=() if move.no_roll else _edges(form),
        orders=ordered and form.checkbox("orders", "Following orders"),
    )
    if rehearsal.opens_conflict(act):
        form.notes.append("Against a PC, picks are sealed: the referee will ask each side for them, in private.")
        return act
    choices = fields.ranking(form, move.menu, ally, len(move.menu))
    endings = named((ending.name for ending in ENDINGS), "Decide later")
    then = form.select("then", "Then", endings) if move.flow == "single combat" else ""
    return replace(act, choices=choices, then=then or None)


def _can_harm(move: Move) -> bool:
    shoots = any(band.harm is not None or band.watch for band in move.every_band)
    return move.exchange or shoots or any(option.harm is not None for option in (*move.options, *move.answers))


def _modifiers(form: Form) -> tuple[Term, ...]:
    amount = form.number("modifier", "Modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER)
    reason = commands.tidy(form.text("reason", "Reason for it").replace("(", " ").replace(")", " "))
    return (Term(reason or "modifier", amount),) if amount else ()


def _edges(form: Form) -> tuple[Edge, ...]:
    edges: tuple[Edge, ...] = get_args(Edge)
    chosen = form.select("edge", "Dice", {"": "Two"} | {edge: f"With {edge}" for edge in edges})
    return tuple(edge for edge in edges if edge == chosen)


def _spend(form: Form, game: Game, sheet: Sheet) -> SpendHold:
    sources = {point.reason: point.move for point in game.hold(sheet.name) if point.move}
    several = len(sources) > 1
    source = form.select("source", "Hold from", named(sources)) if several else next(iter(sources))
    choices = [Choice(source)] if several else []
    if menu := sources[source].options:
        option = sources[source].option(form.select("pick1", "Spend it on", named(each.name for each in menu)))
        ally = fields.ally_for(form, game, sheet, [option])
        enemy = fields.enemy(form, game, sheet) if option.needs_enemy else None
        choices.append(Choice(typed(option, menu), ally, enemy))
    return SpendHold(tuple(choices), sheet.name)


def _fire(form: Form, game: Game, sheet: Sheet, watch: Effect) -> FireOverwatch:
    enemy = fields.enemy(form, game, sheet)
    return FireOverwatch(enemy, weapon=fields.weapon(form, game, sheet, watch.weapon), who=sheet.name)
