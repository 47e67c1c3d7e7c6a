"""The questions that ask a writer what they meant: finding them, listing them for the MC, and reminders.

Each is an `Unconfirmed`, kept outside the game's log. The rules' `Question` is a different thing.
"""

from dataclasses import replace

from forum_bridge.bridge.outbound.address import Address
from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.commands import spell
from forum_bridge.markup import Document
from forum_bridge.replies.service import readings
from forum_bridge.rules.model.state import Game
from forum_bridge.store import Tx, inbox, meta, unconfirmed
from forum_bridge.store.unconfirmed import Unconfirmed

_LISTED = "queue of {mc} in {game_id}"  # a key in `meta`, for the questions that were in this MC's last `queue`


def of_the_author(context: PostContext, game_id: int | None = None) -> list[Unconfirmed]:
    return unconfirmed.of_account(context.tx, context.author.id, game_id) if context.recent.unconfirmed else []


def open_here(context: PostContext) -> list[Unconfirmed]:
    """The author's questions that a plain "yes" in this place could answer, newest first.

    In a game's conversation, those are the questions for that game, and any about a command that was written in this
    conversation for another game.
    """
    return [
        question
        for question in of_the_author(context)
        if context.home_game in (None, question.game_id)
        or inbox.item(context.tx, question.item_id).source == context.item.source
    ]


def of_changed_players(tx: Tx, game_id: int, before: Game, after: Game) -> list[Unconfirmed]:
    """The questions of anyone who has just handed over a character, or been handed one.

    A reading like "act under fire" names no character, so a "yes" would now roll for the wrong one.
    """
    accounts = set()
    for name, sheet in before.sheets.items():
        if name in after.sheets and after.sheets[name].account != sheet.account:
            accounts |= {sheet.account, after.sheets[name].account}
    return [question for account in sorted(accounts) for question in unconfirmed.of_account(tx, account, game_id)]


def open_to_the_mc(tx: Tx, game_id: int, game: Game, mc: str) -> list[Unconfirmed]:
    """The questions that this MC may answer for players: each player's current one about a post in the thread.

    Players who are in a conflict with this MC's own character are left out.
    """
    current: dict[str, Unconfirmed] = {}
    for question in unconfirmed.in_threads(tx, game_id):
        if question.account_id != mc and not _are_fighting(game, mc, question.account_id):
            current.setdefault(question.account_id, question)
    return list(current.values())


def _are_fighting(game: Game, *accounts: str) -> bool:
    conflicts = (entry for entry in game.entries.values() if entry.is_conflict)
    return any({game.sheets[side.character].account for side in each.sides}.issuperset(accounts) for each in conflicts)


def speaking_for(game: Game, question: Unconfirmed) -> tuple[str, str]:
    """The name of whoever was asked, and what the MC writes before "yes" to answer for them."""
    if characters := game.characters_of(question.account_id):
        return characters[0].name, f"as {spell(characters[0].name)}, "
    return question.account_name, f'as "{question.account_name}", '


def in_the_queue(context: PostContext, game_id: int) -> Document:
    """The lines that these questions add to the MC's `queue`."""
    game, mc = context.game(game_id), context.author.id
    listed = open_to_the_mc(context.tx, game_id, game, mc)
    meta.put_json(context.tx, _LISTED.format(mc=mc, game_id=game_id), [[each.item_id, each.tag] for each in listed])
    lines: Document = []
    for question in listed:
        name, prefix = speaking_for(game, question)
        lines += readings.in_the_queue(name, question.tag, question.readings, prefix)
    return lines


def is_newer_than_the_queue(context: PostContext, question: Unconfirmed) -> bool:
    """Whether the MC has read `queue`, and this question was not in it. A hosted page always shows the questions."""
    listed = meta.get_json(context.tx, _LISTED.format(mc=context.author.id, game_id=question.game_id))
    return not context.deps.hosted and listed is not None and [question.item_id, question.tag] not in listed


def remind(cache: GameCache, question: Unconfirmed) -> None:
    """Sends a question's one reminder, unless the game has ended or has turned reminders off."""
    with cache.transaction(f"unconfirmed {question.item_id} {question.remind_at}") as work:
        game = work.game(question.game_id) if work.can_read(question.game_id) else None
        unconfirmed.cancel_reminder(work.tx, question)
        if game and game.threads and game.settings.remind_hours is not None:
            unconfirmed.asked_again(work.tx, replace(question, remind_at=None))
            notice = readings.reminder(question.tag, question.cause, question.readings)
            work.replies.add(Address("person", question.account_id, question.game_id), notice, question.account_name)
