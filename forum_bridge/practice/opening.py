"""Setting the table: the opening fight is played in the recent past, and then time and dice become real."""

import time
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path

from forum_bridge.bridge import Bridge, Dependencies, Service
from forum_bridge.bridge.dependencies import Config
from forum_bridge.forums.memory import MemoryForum
from forum_bridge.practice.board import Board
from forum_bridge.scenes import script
from forum_bridge.scenes.stage import LoadedDice, Stage
from forum_bridge.store import Store

SECONDS_A_POST = 60


class _Clock:
    def __init__(self, past: float) -> None:
        self.past: float | None = past

    def __call__(self) -> float:
        return time.time() if self.past is None else self.past


def open_board(url: str, folder: Path) -> Board:
    """The database and any archives are made in `folder`. The board's service is the caller's to start and stop."""
    with as_file(files(__package__) / "opening.toml") as path:
        scene = script.load(path)
    pauses = [SECONDS_A_POST if step.wait is None else step.wait for step in scene.steps]
    # The poller reads nothing from before its first start, so that too must lie in the past.
    now = time.time() - sum(pauses)
    clock, dice = _Clock(now), LoadedDice()
    forum = MemoryForum(clock, url)
    config = Config(public_url=url.rstrip("/"), archives=folder / "archives")
    deps = Dependencies(Store(str(folder / "practice.db")), forum, config, clock=clock)
    bridge, stage = Bridge(replace(deps, die=dice)), Stage(forum, scene.title)
    for step, pause in zip(scene.steps, pauses, strict=True):
        clock.past = now = now + pause
        dice.load(step.dice)
        stage.perform(step)
        bridge.drain()
    clock.past = None

    service = Service(deps)
    forum.on_change = lambda hint: service.hints.store([hint])
    assert stage.thread is not None
    board = Board(service, forum, stage.thread)
    for member in board.members.values():
        for conversation in board.conversations(member):
            board.mark_read(member, forum.posts(conversation.place))
    return board
