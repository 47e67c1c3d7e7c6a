"""The words that a rulebook's moves and options are made of, worked out once for each rulebook."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from forum_bridge.rules.harm import untenable
from forum_bridge.rules.model.commands import Choice
from forum_bridge.rules.model.moves import Option
from forum_bridge.rules.model.options import is_pick_from, options_named
from forum_bridge.rules.play import single_combat
from forum_bridge.rules.rulebook import Rulebook


@dataclass(frozen=True)
class Lexicon:
    moves: dict[str, str]  # each name and alias, with its move's name
    lists: tuple[tuple[Option, ...], ...]  # all that a question could offer
    openers: frozenset[str]  # words that begin an option's name or alias
    starts: frozenset[tuple[str, ...]]  # the first two words of each option's name
    pairs: frozenset[tuple[str, str]]  # words that stand side by side in an option's name or alias

    def names_an_option(self, text: str) -> bool:
        return any(is_pick_from([Choice(text)], options) for options in self.lists)

    def same_option(self, one: str, other: str) -> bool:
        return any(
            is_pick_from([Choice(one), Choice(other)], options)
            and len(set(options_named(f"{one} {other}", options))) == 1
            for options in self.lists
        )


@lru_cache(maxsize=16)
def lexicon(rulebook: Rulebook) -> Lexicon:
    of_moves = [move.options for move in rulebook.moves.values() if move.options]
    lists = (single_combat.ENDINGS, single_combat.SPLITS, untenable.OPTIONS, *of_moves)
    forms = [form.split() for options in lists for option in options for form in (option.name, *option.aliases)]
    return Lexicon(
        moves={form: move.name for move in rulebook.moves.values() for form in (move.name, *move.aliases)},
        lists=lists,
        openers=frozenset(form[0] for form in forms),
        starts=frozenset(tuple(option.name.split()[:2]) for options in of_moves for option in options),
        pairs=frozenset(pair for form in forms for pair in pairwise(form)),
    )
