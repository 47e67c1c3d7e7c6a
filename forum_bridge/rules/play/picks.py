"""A side's picks. A player ranks options, best first, and the roll decides how many of them count."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Band, Grant, Move, Option
from forum_bridge.rules.model.options import option_named
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Entry, Game, Pick, Side


class Part(NamedTuple):
    """One part of a side's result, with the characters that it is about: a pick that counts, or the rolled band."""

    name: str  # its label in a sum
    does: Option | Band
    who: str
    ally: str | None
    enemy: str | None

    def target(self, grant: Grant) -> str | None:
        return {"self": self.who, "ally": self.ally, "enemy": self.enemy}.get(grant.to)


def read(
    game: Game, who: str, move: Move, choices: Sequence[Choice], moves_ally: str | None = None
) -> tuple[Pick, ...]:
    """Turn typed choices into a ranking, without duplicates. Each pick gets the ally or enemy that its option needs."""
    ranking: dict[str, Pick] = {}
    for choice in choices:
        option = option_named(choice.words, move.options or move.questions)
        ally = cast.present(game, choice.ally) if choice.ally else moves_ally if option.needs_ally else None
        enemy = cast.present(game, choice.enemy) if choice.enemy else None
        if option.needs_ally:
            _check_ally(game, who, option, ally, choice)
        if enemy == who:
            raise Refusal(f"{enemy} can't be their own enemy.")
        ranking.setdefault(option.name, Pick(option.name, ally, enemy))
    return tuple(ranking.values())


def _check_ally(game: Game, character: str, option: Option, ally: str | None, choice: Choice) -> None:
    if ally is not None and ally != character and (ally in game.sheets or not option.needs_pc):
        return
    whom = "another PC" if option.needs_pc else "an ally"
    cause = f"“{option.name}” is for {whom}: name them with “for”."
    if not (others := cast.other_pcs(game, character)):
        raise Refusal(cause)
    spelt = others[0] if others[0].isalpha() else f'"{others[0]}"'
    swap = (choice.ally, others[0]) if choice.ally else (choice.words, f"{choice.words} for {spelt}")
    raise Refusal(cause, swap=swap, example=True)


def available(game: Game, side: Side) -> list[Option]:
    """The options that the side can pick. An option for another PC is left out if there is no other PC."""
    if side.move.gives_hold:
        return []
    takes = side.band.takes
    return [
        option
        for option in side.move.options
        if option.name not in takes
        and not (option.effects and option.needs_pc and not cast.other_pcs(game, side.character))
    ]


def allowed(game: Game, side: Side) -> int:
    band = side.band
    return max(0, min(band.picks + side.extra, len(available(game, side)) - band.mc_picks))


def taken(game: Game, side: Side) -> tuple[Pick, ...]:
    """The picks that count, from the top of the ranking. A roll that allows every option takes them all unasked.

    A player ranks three options and the roll allows two: the first two are taken.
    """
    count, takes = allowed(game, side), side.band.takes
    picks = {pick.option: pick for pick in side.ranking if pick.option not in takes}
    if len(picks) < count and count == len(options := available(game, side)):
        for option in options:
            if side.ally or not option.needs_ally:
                picks.setdefault(option.name, Pick(option.name, side.ally if option.needs_ally else None))
    return tuple(picks.values())[:count]


def missing(game: Game, side: Side) -> int:
    return allowed(game, side) - len(taken(game, side))


def all_in(game: Game, entry: Entry) -> bool:
    """Whether every side has rolled and made all its picks."""
    return all(side.roll and not missing(game, side) for side in entry.sides)


def owed(entry: Entry, side: Side) -> int:
    """How many picks the MC or the enemy has yet to make after this side's roll."""
    enemy_has_left = entry.is_conflict and entry.side(side.enemy) is None
    return side.band.mc_picks + (0 if enemy_has_left else side.band.enemy_picks) - len(side.given)


def added(side: Side, picks: Sequence[Pick]) -> Side:
    have = {pick.option for pick in side.ranking}
    return replace(side, ranking=side.ranking + tuple(pick for pick in picks if pick.option not in have))


def parts(game: Game, side: Side) -> list[Part]:
    """All that makes up a side's result: its picks, those that its band or the MC makes for it, and last the band."""
    band, who = side.band, side.character
    found = [
        Part(pick.option, side.move.option(pick.option), who, pick.ally or side.ally, pick.enemy or side.enemy)
        for pick in (*taken(game, side), *map(Pick, band.takes), *(side.given if band.mc_picks else ()))
    ]
    return [*found, Part(side.move.name, band, who, side.ally, side.enemy)]


def chosen(game: Game, side: Side) -> list[Option]:
    return [part.does for part in parts(game, side) if isinstance(part.does, Option)]
