"""The words that a rulebook's moves and options are made of, worked out once for each rulebook."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from forum_bridge.rules.model.moves import Move, Option
from forum_bridge.rules.play import single_combat
from forum_bridge.rules.rulebook import Rulebook


@dataclass(frozen=True)
class Lexicon:
    moves: dict[str, str]  # each name and alias, with its move's name
    lists: tuple[tuple[Option, ...], ...]  # all that a question could offer
    pairs: frozenset[tuple[str, str]]  # words that stand side by side in an option's name or alias
    aimed: frozenset[str]  # the moves that are made against someone
    harmful: frozenset[str]  # the moves in which the weapon deals harm
    armed: frozenset[str]  # those, and the moves in which it may, by the target's answer


def _is_harmful(move: Move) -> bool:
    bands = move.bands.values()
    shoots = any(option.harm is not None for option in move.options)
    return move.exchange or shoots or any(band.watch or band.harm is not None for band in bands)


def _is_aimed(move: Move) -> bool:
    """A move says so by what it does, or by a name such as "read someone"."""
    named = any("someone" in form.split() for form in (move.name, *move.aliases))
    bands = move.bands.values()
    told = any("{enemy}" in band.text or any("enemy" in (g.to, g.against) for g in band.effects) for band in bands)
    return (
        move.ally != "needed"
        and not move.gives_hold
        and (move.battle or named or told or bool(move.answers) or _is_harmful(move))
    )


@lru_cache(maxsize=256)
def lexicon(rulebook: Rulebook) -> Lexicon:
    moves = rulebook.moves.values()
    of_moves = [options for move in moves for options in (move.options, move.answers) if options]
    lists = (single_combat.ENDINGS, single_combat.SPLITS, rulebook.untenable, *of_moves)
    forms = [form.split() for options in lists for option in options for form in (option.name, *option.aliases)]
    return Lexicon(
        moves={form: move.name for move in moves for form in (move.name, *move.aliases)},
        lists=lists,
        pairs=frozenset(pair for form in forms for pair in pairwise(form)),
        aimed=frozenset(move.name for move in moves if _is_aimed(move)),
        harmful=frozenset(move.name for move in moves if _is_harmful(move)),
        armed=frozenset(
            move.name for move in moves if _is_harmful(move) or any(a.harm is not None for a in move.answers)
        ),
    )
