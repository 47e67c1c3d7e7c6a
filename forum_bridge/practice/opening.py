"""Sets up the demo: the opening fight is played with a clock set in the recent past, and then the real clock is used.

The demo's archive must pass `verify`, so its dice have to come from a seed. Random seeds are tried until one gives each
roll of the opening its scripted total.
"""

import secrets
import time
from dataclasses import replace
from pathlib import Path

from forum_bridge.bridge import Bridge, Config, Dependencies, Service
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.forums.registry import default_dialect
from forum_bridge.markup.stored import StoredDialect
from forum_bridge.practice.board import Board
from forum_bridge.rules import dice
from forum_bridge.scenes import script
from forum_bridge.scenes.stage import Stage
from forum_bridge.store import Store


class _Clock:
    past: float | None = None

    def __call__(self) -> float:
        return time.time() if self.past is None else self.past


def open_board(url: str, folder: Path) -> Board:
    """Plays the opening, with its database in `folder`. The caller must start and stop the board's service."""
    scene = script.load(Path(__file__).with_suffix(".toml"))
    clock, usual = _Clock(), default_dialect()
    forum = MemoryForum(clock, url, StoredDialect(usual.name, usual.syntax, usual.limit))
    config = Config(public_url=url.rstrip("/"), archives=folder / "archives")
    deps = Dependencies(Store(str(folder / "practice.db")), forum, config, clock=clock)

    def entropy(label: str) -> bytes:
        return _seed_for(scene) if label.startswith("seed ") else deps.entropy(label)

    # The referee reads no post from before its first start, so the clock is set back before the bridge is made.
    clock.past = time.time() - sum(step.seconds for step in scene.steps)
    bridge, stage = Bridge(replace(deps, entropy=entropy)), Stage(forum, scene.title)
    for step in scene.steps:
        clock.past += step.seconds
        stage.perform(step)
        bridge.drain()
    clock.past = None

    assert stage.thread is not None
    return Board(Service(deps), forum, stage.thread)


def _seed_for(scene: script.Scene) -> bytes:
    """A seed that gives the scene's totals. Each step with dice must be the game's next entry, and roll 2d6 once."""
    totals = [sum(step.dice) for step in scene.steps if step.dice]
    while True:
        seed = secrets.token_bytes(32)
        rolled = [dice.die(seed, entry, 0, 6) + dice.die(seed, entry, 1, 6) for entry in range(1, len(totals) + 1)]
        if rolled == totals:
            return seed
