"""Decides which game a command is for, and refuses the command if that game has ended or is not clear."""

from collections.abc import Iterable

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.commands import NotACommand, Unclear, split_game
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import MOST_GAMES, Refusal
from forum_bridge.rules.model.state import Game
from forum_bridge.store import archives, log


class WhichGame(Refusal):
    """A refusal that suggests sending `command` again with the name of one of `games`, as in "in Dust: mark xp"."""

    def __init__(self, cause: str, command: str, games: Iterable[int]) -> None:
        super().__init__(cause, command)
        self.games = list(games)


def route(context: PostContext, text: str) -> tuple[int | None, str]:
    """A command's game, if it is clear, and the rest of it: "in Dust: status" gives Dust's id and "status"."""
    if context.in_thread:
        return context.home_game, _without_game(context, text) if text[:3].lower() == "in " else text
    games = context.games
    # A game that has ended is meant only if it is named, or there is no other.
    if text[:3].lower() == "in " or not games:
        games = log.ended_games_of(context.tx, context.author.id) | games
    named, command = split_game(text, games.values())
    if named is not None and games:
        return _named(context, games, named, command), command
    games = context.games or games
    if context.home_game or len(games) == 1:
        return context.home_game or next(iter(games)), text
    return _waiting_on(context, context.games), text


def unless_for_a_game(context: PostContext, refusal: Refusal, text: str) -> Refusal:
    """Turns an unclear private command into "Which game?" if its author is in several games.

    With no game chosen, it was read without any characters' names or MC's rights, which may be why it was unclear.
    """
    needs_a_game = not context.in_thread and len(context.games) > 1 and isinstance(refusal, Unclear)
    return _which(context.games, text) if needs_a_game and not isinstance(refusal, NotACommand) else refusal


def game_for(context: PostContext, command: c.Command, routed: int | None, typed: str, text: str) -> int | None:
    """The game to run a command in, or None if it needs no game. Raises Refusal.

    That is usually `routed`, the game that `route` found, but "remove thread URL" is for that thread's game. `text` is
    what was `typed`, without the name of a game.
    """
    is_hosted_and_open = context.deps.hosted and routed and context.game(routed).threads
    match command:
        case c.StartGame() | c.AddThread() | c.RemoveThread() | c.Set("replies") if is_hosted_and_open:
            raise Refusal("That is for games on a forum. This one is played on these pages, until the MC archives it.")
        case c.StartGame():
            check_room_for_a_game(context)
            return None
        case c.AddMc(account) if context.author.id in context.game(routed).mcs and _runs_too_many(context, account):
            raise Refusal(f"One MC can run at most {MOST_GAMES} games, and {account} runs that many.")
        case c.RemoveThread(url) if joined := log.thread(context.tx, context.world.forum_thread(url).id):
            return joined.game_id
        case c.AddThread(url):
            return _game_to_add_to(context, url, routed, typed, text)
        case c.Show("help" | "moves"):
            return routed
    if not routed:
        raise _no_game(context, text)
    if not context.game(routed).threads:
        _say_it_has_ended(context, routed, command, text)
    return routed


def check_room_for_a_game(context: PostContext) -> None:
    if _games_run(context, context.author.id) >= MOST_GAMES:
        raise Refusal(f"One MC can run at most {MOST_GAMES} games. Archive one, or remove its threads.")


def _how_it_ended(context: PostContext, game_id: int) -> str:
    """Says whether the game was archived or lost its last thread, and how its MC can reopen it."""
    name = context.game(game_id).name
    joined = [event.fact for event in log.of_kind(context.tx, game_id, e.ThreadSet)]
    last = next(fact.thread for fact in reversed(joined) if isinstance(fact, e.ThreadSet))
    url = context.deps.whole_url(last.url)
    if (job := archives.closed_by(context.tx, last.id)) and job.game_id == game_id:
        return f"{name} is archived. Its MC can reopen it by sending me “unarchive {url}”."
    return (
        f"{name} has no thread any more. Its MC can reopen it, with its characters, by sending me “add thread {url}”."
    )


def _say_it_has_ended(context: PostContext, game_id: int, command: c.Command, text: str) -> None:
    """Refuses any command for an ended game, except `set page` and those that only show something."""
    cause = _how_it_ended(context, game_id)
    is_for_the_page = isinstance(command, c.Set) and command.setting == "page"
    if not (is_for_the_page or isinstance(command, c.Show | c.ShowNpcs)):
        others = log.games_of(context.tx, context.author.id)
        raise WhichGame(f"{cause} For another game, name it.", text, others) if others else Refusal(cause)
    if isinstance(command, c.Show):
        context.replies.add(context.author.conversation or Address("person", context.author.id, game_id), [[cause]])


def _runs_too_many(context: PostContext, typed: str) -> bool:
    person = context.world.person(names.unquoted(typed).removeprefix("@"))
    return person is not None and _games_run(context, person.id) >= MOST_GAMES


def _games_run(context: PostContext, account: str) -> int:
    games = filter(context.work.can_read, log.games_of(context.tx, account))
    return sum(account in context.game(game_id).mcs for game_id in games)


def _without_game(context: PostContext, text: str) -> str:
    """Strips "in GAME:" from a post in a thread, since a line copied from a private message may start with that.

    In a game's thread, only that game's name is stripped. Any other name stays, so the command is not understood.
    """
    if context.home_game:
        allowed = [context.game(context.home_game).name]
    else:
        allowed = [*context.games.values(), *log.ended_games_of(context.tx, context.author.id).values()]
    named, command = split_game(text, allowed)
    return command if named and names.exact(names.unquoted(named), allowed) else text


def _named(context: PostContext, games: dict[int, str], named: str, command: str) -> int:
    """The game with this name. Among several, the conversation's own game wins, then one that waits for the author."""
    try:
        name = names.find(named, set(games.values()))
    except Refusal as refusal:  # a near miss, or the start of several names
        meant = [game_id for game_id in games if refusal.swap and games[game_id] == names.unquoted(refusal.swap[1])]
        raise WhichGame(refusal.cause, command, meant or games) from None
    fits = [game_id for game_id in games if games[game_id] == name]
    if not fits:
        raise WhichGame(f"You are in no game called “{named}”.", command, games)
    return context.home_game if context.home_game in fits else _waiting_on(context, fits) or fits[-1]


def _waiting_on(context: PostContext, game_ids: Iterable[int]) -> int | None:
    """The one game among these that waits for an answer from the author. None if there are none, or several."""

    def waits(game: Game) -> bool:
        return any(context.author.id in game.addressees(question) for question in game.questions.values())

    found = [game_id for game_id in game_ids if waits(context.game(game_id))]
    return found[0] if len(found) == 1 else None


def _game_to_add_to(context: PostContext, url: str | None, routed: int | None, typed: str, command: str) -> int:
    """The game for `add thread`.

    If the author neither names a game nor writes in a game's own thread or conversation, the candidates are the live
    games that they run, and a game that ended when it lost this thread. With none of those, it is any ended game.
    """
    account = context.author.id
    live, ended = log.games_of(context.tx, account), log.ended_games_of(context.tx, account)
    named = split_game(typed, (ended | live).values())[0]
    if routed and (named or context.home_game or account not in context.game(routed).mcs):
        game_id = routed
    elif named and (games := _run_by_author(context, ended | live)):
        game_id = _named(context, games, named, command)
    else:
        former = log.ended_in(context.tx, context.world.forum_thread(url).id) if ended else None
        likely = live | {game_id: name for game_id, name in ended.items() if game_id == former}
        if not (games := _run_by_author(context, likely) or _run_by_author(context, ended)):
            raise _no_game(context, command)
        if len(games) > 1:
            raise _which(games, command)
        (game_id,) = games
    if account in context.game(game_id).mcs and not context.game(game_id).threads:
        check_room_for_a_game(context)
        job = archives.closed_by(context.tx, context.world.forum_thread(url).id)
        if job and job.game_id == game_id:
            raise Refusal(_how_it_ended(context, game_id))
    return game_id


def _run_by_author(context: PostContext, games: dict[int, str]) -> dict[int, str]:
    readable = filter(context.work.can_read, games)
    return {game_id: games[game_id] for game_id in readable if context.author.id in context.game(game_id).mcs}


def _which(games: dict[int, str], command: str) -> WhichGame:
    return WhichGame(f"Which game: {names.listed(games.values(), 'or')}?", command, games)


def _no_game(context: PostContext, command: str) -> Refusal:
    if context.in_thread and archives.closed_by(context.tx, context.item.place_id):
        return Refusal("That thread is archived, and its dice are retired. The MC can reopen it with “unarchive”.")
    if context.in_thread and (former := log.ended_in(context.tx, context.item.place_id)):
        return Refusal(_how_it_ended(context, former))
    if context.in_thread:
        return Refusal("No game is played in that thread. Its starter can begin one with “start game” and a name.")
    if context.games:
        return _which(context.games, command)
    if ended := log.ended_games_of(context.tx, context.author.id):
        return WhichGame(
            f"Your games are archived or over. Say which: {names.listed(ended.values(), 'or')}.", command, ended
        )
    if context.deps.hosted:
        return Refusal("You have no character yet. Bring one in with the form on your page.", "help join")
    return Refusal("You are in no game yet. Join one by posting in its thread.", "help join")
