"""A database from any release opens whole, and its open conflict can be played out."""

from forum_bridge.bridge import Dependencies
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.bridge.referee.world import unprompted
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.turn import Context, Person
from forum_bridge.scenes.stage import Clock
from forum_bridge.store import Store, log
from forum_bridge.store.steps import StoredPast
from tests.store.databases import restored


def test_a_stored_game_goes_on(tmp_path):
    deps = Dependencies(Store(restored("0003", tmp_path)), MemoryForum(Clock()))
    with GameCache(deps).transaction() as work:
        game, world = work.game(1), unprompted(work, 1).world
        assert game == log.load(work.tx, 1, from_snapshot=False).game
        assert (game.sheets["Bish"].harm_left, len(game.hold("Bish")), game.npcs["Dremmer"].harm_taken) == (4, 1, 4)
        accounts = {name: account for account, name in game.accounts.items()}
        for name, command in (
            ("ben", c.Answer(tuple(map(c.Choice, ("frighten", "control", "1"))))),
            ("mc", c.Approve(5)),
            ("mc", c.Undo(4)),
        ):
            author, past = Person(accounts[name], name), StoredPast(work.tx, 1)
            context = Context(author, "private", None, "", 0, deps.rulebooks.common, world, past=past)
            game, _ = decide(game, context, command)
    assert (game.sheets["Bish"].harm_left, game.npcs["Dremmer"].harm_taken, game.entries) == (1, 0, {})
