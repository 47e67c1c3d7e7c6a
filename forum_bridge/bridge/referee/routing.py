"""Which game a command is for."""

from collections.abc import Iterable

from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.commands import Vocabulary, split_game
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.rules.play import answers
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.store import archives


class WhichGame(Refusal):
    """The line to copy is `command` with the name of one of `games` before it."""

    def __init__(self, cause: str, command: str, games: Iterable[int]) -> None:
        super().__init__(cause, command)
        self.games = list(games)


def vocabulary(game: Game, rulebook: Rulebook, account: str) -> Vocabulary:
    waiting = answers.open_to(game, account) if game.entries or game.questions else []
    pcs = [sheet.name for sheet in game.sheets.values() if sheet.in_play]
    return Vocabulary(rulebook, pcs, game.npcs, [question.options for question in waiting if question.options])


def route(author: PostContext, text: str) -> tuple[int, str]:
    """A command's game, or 0 if there is none or it is not clear, and the command without its `in GAME:`."""
    if author.in_thread:
        return author.home, _without_game(author, text) if text[:3].lower() == "in " else text
    games = author.games
    named, command = split_game(text, games.values())
    if named is not None and games:
        return _named(author, games, named, command), command
    if author.home or len(games) == 1:
        return author.home or next(iter(games)), text
    return _waiting_on(author, games), text


def _without_game(author: PostContext, text: str) -> str:
    """A line copied from a private message may name the thread's own game. No other can be played there."""
    allowed = [author.game(author.home).name] if author.home else list(author.games.values())
    named, command = split_game(text, allowed)
    return command if named and names.exact(names.unquoted(named), allowed) else text


def _named(author: PostContext, games: dict[int, str], named: str, command: str) -> int:
    try:
        name = names.find(named, set(games.values()))
    except Refusal as refusal:  # a near miss, or the start of several names
        meant = [game_id for game_id in games if refusal.swap and games[game_id] == names.unquoted(refusal.swap[1])]
        raise WhichGame(refusal.cause, command, meant or games) from None
    fits = [game_id for game_id in games if games[game_id] == name]
    if not fits:
        raise WhichGame(f"You are in no game called “{named}”.", command, games)
    return author.home if author.home in fits else _waiting_on(author, fits) or fits[-1]


def _waiting_on(author: PostContext, game_ids: Iterable[int]) -> int:
    def waits(game: Game) -> bool:
        return any(author.id in game.addressees(question) for question in game.questions.values())

    found = [game_id for game_id in game_ids if waits(author.game(game_id))]
    return found[0] if len(found) == 1 else 0


def run_by(author: PostContext) -> dict[int, str]:
    """The live games of which they are an MC."""
    return {game_id: name for game_id, name in author.games.items() if author.id in author.game(game_id).mcs}


def adopting(author: PostContext, typed: str, command: str) -> int:
    """The game for `add thread`, posted in a thread that has none."""
    games = run_by(author)
    if not games:
        raise no_game(author, command)
    if named := split_game(typed, games.values())[0]:
        return _named(author, games, named, command)
    if len(games) > 1:
        raise _which(games, command)
    return next(iter(games))


def _which(games: dict[int, str], command: str) -> WhichGame:
    return WhichGame(f"Which game: {names.listed(games.values(), 'or')}?", command, games)


def no_game(author: PostContext, command: str) -> Refusal:
    if author.in_thread and archives.closed_by(author.work.tx, author.item.place_id):
        return Refusal("That thread is archived, and its dice are retired. The MC can reopen it with “unarchive”.")
    if author.in_thread:
        return Refusal("No game is played in that thread. Its starter can begin one with “start game” and a name.")
    if author.games:
        return _which(author.games, command)
    return Refusal("You are in no game yet. Join one by posting in its thread.", "help join")
