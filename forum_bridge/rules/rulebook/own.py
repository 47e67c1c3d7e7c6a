"""The rulebook that a game uses: the admin's files, overridden by the game's own settings and pasted moves."""

from collections.abc import Mapping

from forum_bridge.rules.model.state import EVERYONE, Game, OwnMoves
from forum_bridge.rules.rulebook.book import Rulebook


def of_game(from_files: Rulebook, game: Game) -> Rulebook:
    settings, shared = game.settings, game.moves.get(EVERYONE)
    return from_files.overlaid(
        shared.moves if shared else (),
        only=settings.own_moves_only,
        stats=settings.stats,
        harm=settings.harm,
        experience=settings.experience,
        improve_at=settings.improve_at,
        harm_up=settings.harm_up,
        xp_name=settings.xp_name,
    )


def of_characters(rulebook: Rulebook, own: Mapping[str, OwnMoves], *characters: str) -> Rulebook:
    return rulebook.overlaid(move for name in characters if name in own for move in own[name].moves)
