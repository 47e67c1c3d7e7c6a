"""Sets up the demo: the opening fight is played with a clock set in the recent past, and then the real clock is used.

The demo's archive must pass `verify`, so its dice have to come from a seed. The scene is first played with its scripted
dice. Then random seeds are tried until one gives each roll the same total.
"""

import secrets
import time
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path

from forum_bridge.bridge import Bridge, Dependencies, Service
from forum_bridge.bridge.dependencies import Config
from forum_bridge.forums import Place
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.forums.registry import default_dialect
from forum_bridge.markup.stored import StoredDialect
from forum_bridge.practice.board import Board
from forum_bridge.rules import dice
from forum_bridge.scenes import script
from forum_bridge.scenes.stage import LoadedDice, Stage
from forum_bridge.store import Store, archives

SECONDS_A_POST = 60
MOST_SEEDS = 1_000_000  # the most to try. Each 2d6 in the opening makes the search 6 to 36 times longer


class _Clock:
    past: float | None = None

    def __call__(self) -> float:
        return time.time() if self.past is None else self.past


def open_board(url: str, folder: Path) -> Board:
    """The database and any archives are made in `folder`. The board's service is the caller's to start and stop."""
    with as_file(files(__package__) / "opening.toml") as path:
        scene = script.load(path)
    clock = _Clock()
    usual = default_dialect()
    forum = MemoryForum(clock, url, StoredDialect(usual.name, usual.syntax, usual.limit))
    config = Config(public_url=url.rstrip("/"), archives=folder / "archives")
    deps = Dependencies(Store(str(folder / "practice.db")), forum, config, clock=clock)
    seed = _seed_for(scene)

    def entropy(label: str) -> bytes:
        return seed if label.startswith("seed ") else deps.entropy(label)

    thread = _play(scene, replace(deps, entropy=entropy), forum, clock)

    service = Service(deps)
    forum.on_change = lambda hint: service.hints.store([hint])
    board = Board(service, forum, thread)
    for member in board.members.values():
        for conversation in board.conversations(member):
            board.mark_read(member, forum.posts(conversation.place))
    return board


def _play(
    scene: script.Scene, deps: Dependencies, forum: MemoryForum, clock: _Clock, loaded: LoadedDice | None = None
) -> Place:
    pauses = [SECONDS_A_POST if step.wait is None else step.wait for step in scene.steps]
    # The poller reads nothing from before its first start, so that too must lie in the past.
    clock.past = now = time.time() - sum(pauses)
    bridge, stage = Bridge(deps), Stage(forum, scene.title)
    for step, pause in zip(scene.steps, pauses, strict=True):
        clock.past = now = now + pause
        if loaded:
            loaded.load(step.dice)
        stage.perform(step)
        bridge.drain()
    clock.past = None
    assert stage.thread is not None
    return stage.thread


def _seed_for(scene: script.Scene) -> bytes:
    clock, loaded = _Clock(), LoadedDice()
    forum, store = MemoryForum(clock), Store(":memory:")
    thread = _play(scene, Dependencies(store, forum, clock=clock, die=loaded), forum, clock, loaded)
    with store.read() as tx:
        rolls = archives.rolls(tx, archives.seeds_of(tx, thread.id)[0])
    store.close()
    for _ in range(MOST_SEEDS):
        seed = secrets.token_bytes(32)
        if all(
            sum(dice.die(seed, entry, place + index, sides) for index in range(len(values))) == sum(values)
            for entry, place, sides, values in rolls
        ):
            return seed
    raise RuntimeError("No seed gave the opening's totals. Give opening.toml fewer rolls, or likelier ones.")
