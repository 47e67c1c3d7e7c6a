"""A database from any release opens whole, and its open conflict can be played out."""

import sqlite3
from contextlib import closing

import pytest

from forum_bridge.bridge import Dependencies
from forum_bridge.bridge.referee.lookups import unprompted
from forum_bridge.bridge.referee.unit_of_work import GameCache
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.rules.decide import decide
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.turn import Context, Person
from forum_bridge.scenes.stage import Clock
from forum_bridge.store import Store, log
from tests.table import FIXTURES


@pytest.mark.parametrize("dump", sorted((FIXTURES / "databases").glob("*.sql")), ids=lambda dump: dump.stem)
def test_a_stored_game_goes_on(dump, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database:
        database.executescript(dump.read_text("utf-8"))
    deps = Dependencies(Store(str(tmp_path / "old.db")), MemoryForum(Clock()))
    with GameCache(deps).transaction() as work:
        game, world = work.game(1), unprompted(work, 1).world
        assert game == log.load(work.tx, 1, from_snapshot=False).game
        assert (game.sheets["Bish"].harm_left, len(game.hold("Bish")), game.npcs["Dremmer"].harm_taken) == (4, 1, 4)
        accounts = {name: account for account, name in game.accounts.items()}
        for name, command in (
            ("ben", c.Answer((c.Choice("frighten control 1"),))),
            ("mc", c.Approve(5)),
            ("mc", c.Undo(4)),
        ):
            context = Context(Person(accounts[name], name), "private", None, "", 0, deps.rulebooks.common, world)
            game, _ = decide(game, context, command)
    assert (game.sheets["Bish"].harm_left, game.npcs["Dremmer"].harm_taken, game.entries) == (1, 0, {})
