"""Which game a command is for."""

from forum_bridge.bridge.ledger import Ledger
from forum_bridge.commands import Vocabulary, spell, split_game
from forum_bridge.rules import answers, names
from forum_bridge.rules.refusal import Refusal
from forum_bridge.rules.rulebook import Rulebook
from forum_bridge.rules.state import Game
from forum_bridge.store import log


def vocabulary(game: Game, rulebook: Rulebook, account: str) -> Vocabulary:
    waiting = answers.open_to(game, account) if game.entries or game.questions else []
    pcs = [sheet.name for sheet in game.sheets.values() if sheet.in_play]
    return Vocabulary(rulebook, pcs, game.npcs, [question.options for question in waiting if question.options])


def in_private(ledger: Ledger, account: str, games: dict[int, str], home: int, text: str) -> tuple[int, str]:
    """The game for a private command, or 0 if that is not clear, and the command without its `in GAME:`.

    `home` is the game of the conversation, if the referee started it for one.
    """
    named, command = split_game(text, games.values())
    if named is not None and games:
        name = names.find(named, set(games.values()))
        fits = [game_id for game_id in games if games[game_id] == name]
        if not fits:
            raise Refusal(f"You are in no game called “{named}”.", which_line(games, command))
        return (home if home in fits else _waiting_on(ledger, account, fits) or fits[-1]), command
    if home or len(games) == 1:
        return home or next(iter(games)), text
    return _waiting_on(ledger, account, list(games)), text


def _waiting_on(ledger: Ledger, account: str, game_ids: list[int]) -> int:
    def waits(game: Game) -> bool:
        return any(account in game.addressees(question) for question in game.questions.values())

    found = [game_id for game_id in game_ids if waits(ledger.game(game_id))]
    return found[0] if len(found) == 1 else 0


def which_line(games: dict[int, str], text: str) -> str:
    return f"in {spell(next(iter(games.values())))}: {text}"


def no_game(in_thread: bool, games: dict[int, str], text: str) -> Refusal:
    if in_thread:
        return Refusal("No game is played in that thread. Its starter can begin one with “start game” and a name.")
    if games:
        return Refusal(f"Which game: {names.listed(games.values(), 'or')}?", which_line(games, text))
    return Refusal("You are in no game yet. Join one by posting in its thread.", "help join")


def live_games_run_by(ledger: Ledger, account: str) -> int:
    return sum(account in ledger.game(game_id).mcs for game_id in log.games_of(ledger.tx, account))
