"""Private reminders for whoever the game is waiting for, and later for the MC. Questions never time out."""

from dataclasses import replace

from forum_bridge.rules.characters import cast
from forum_bridge.rules.model import events as e
from forum_bridge.rules.model import names
from forum_bridge.rules.model import remarks as r
from forum_bridge.rules.model.commands import Nudge
from forum_bridge.rules.model.refusal import Refusal
from forum_bridge.rules.model.state import Game, Question
from forum_bridge.rules.play import history
from forum_bridge.rules.turn import Turn
from forum_bridge.rules.view import view

_FAR_AHEAD = 2 * 3600  # seconds. A question dated further ahead than this has its date reset to now
NUDGE_HOURS = 12  # the least time between two nudges of one person


def _due(game: Game, question: Question) -> float | None:
    hours = game.settings.remind_hours
    if hours is None or question.kind == "say" or question.reminded >= 2:
        return None
    return question.asked_at + hours * 3600 * (question.reminded + 1)


def next_due(game: Game) -> float | None:
    return min((due for q in game.questions.values() if (due := _due(game, q)) is not None), default=None)


def remind(turn: Turn) -> None:
    """A question's first reminder goes to whoever is asked, and its second to the MCs."""
    game = turn.game
    for question in list(game.questions.values()):
        to_remind: dict[str, None] = {}
        if question.asked_at > turn.context.at + _FAR_AHEAD:  # it was asked while the clock was fast
            question = replace(question, asked_at=turn.context.at)
        while (due := _due(game, question)) is not None and due <= turn.context.at:
            first = question.reminded == 0
            to_remind.update(
                dict.fromkeys(game.addressees(question) if first else game.judges(game.entries.get(question.entry)))
            )
            question = replace(question, reminded=question.reminded + 1)
        if question != game.questions[question.id]:
            turn.enter(question.entry, history.title(turn, question.entry))
            turn.confide(tuple(to_remind), e.Reminded(question))


def nudge(turn: Turn, command: Nudge) -> None:
    """Send reminders now. The reply and the rate limit use only public facts, so they never show who has picked."""
    game = turn.game
    if turn.author not in game.mcs and not any(sheet.account == turn.author for sheet in game.sheets.values()):
        raise Refusal(f"Only the MC and the players of {game.name} can nudge.")
    awaited = _may_be_awaited(game)
    named = _accounts_named(game, command.name) if command.name else [each for each in awaited if each != turn.author]
    if not (accounts := [account for account in named if account in awaited]):
        raise Refusal(f"The game is not waiting for {_names(game, named) or 'anyone else'}.")
    if not (due := [account for account in accounts if not _nudged_lately(turn, account)]):
        raise Refusal(f"I nudged {_names(game, accounts)} less than {NUDGE_HOURS} hours ago, and that is the limit.")
    for account in due:
        turn.record(e.Nudged(account, turn.context.at))
    turn.acknowledge(r.OfCharacter("nudged", _names(game, due)))
    for question in list(game.questions.values()):
        if told := [account for account in game.addressees(question) if account in due]:
            turn.enter(question.entry, history.title(turn, question.entry))
            turn.confide(told, e.Reminded(question))
    for offer in list(game.offers.values()):
        if offer.kind == "answer" and (told := [account for account in game.addressees(offer) if account in due]):
            turn.enter(offer.entry, offer.title)
            turn.confide(told, e.Offered(offer))


def _may_be_awaited(game: Game) -> list[str]:
    """The accounts that the game may be waiting for, as far as the thread knows. All in a sealed conflict count."""
    table = view(game, None)
    accounts = [account for wait in table.waiting for account in wait.accounts]
    accounts += [each for offer in table.offers.values() if offer.kind == "answer" for each in table.addressees(offer)]
    for number, sides in table.conflicts.items():
        accounts += [*(table.sheets[name].account for name in sides), *table.judges(table.entries[number])]
    return list(dict.fromkeys(accounts))


def _accounts_named(game: Game, typed: str) -> list[str]:
    """The accounts that a nudge is for. `typed` is a PC's name, an account's name or "mc"."""
    if not names.exact(typed, game.sheets):
        if names.squashed(typed) == "mc":
            return list(game.mcs)
        if accounts := [account for account, name in game.accounts.items() if names.same(name, typed)]:
            return accounts
    return [cast.pc(game, typed).account]


def _nudged_lately(turn: Turn, account: str) -> bool:
    """A nudge that is dated far in the future came from a wrong clock, and does not count."""
    last = turn.game.last_nudged.get(account)
    return last is not None and abs(turn.context.at - last) < NUDGE_HOURS * 3600


def _names(game: Game, accounts: list[str]) -> str:
    return names.listed(game.accounts[account] for account in accounts)
