"""The log is the truth: replaying it gives the state, and its dice can be checked."""

import hashlib
import hmac
from dataclasses import replace

import pytest
from sqlalchemy import exc, update

from forum_bridge.bridge import Bridge, Dependencies, Rulebooks
from forum_bridge.rules.model import events as e
from forum_bridge.scenes import script
from forum_bridge.scenes.playing import Table
from forum_bridge.store import StoreError, log, schema
from tests.bridge.board import playing
from tests.store.databases import new_store
from tests.table import FIXTURES

GAME = 1


@pytest.mark.parametrize("path", sorted((FIXTURES / "scenes").glob("*/*.toml")), ids=lambda path: path.stem)
def test_replay_snapshot_and_memory_agree(path, monkeypatch):
    monkeypatch.setattr(log, "SNAPSHOT_EVERY", 7)
    monkeypatch.setattr("forum_bridge.scenes.playing.Store", lambda _: new_store())
    scene = script.load(path)
    table = Table(scene.title, Rulebooks(scene.moves))
    for step in scene.steps:
        if step.by:
            table.forum.register(step.by)
    for step in scene.steps:
        table.play(step)
        with table.bridge.deps.store.read() as tx:
            head = log.load(tx, GAME)
            assert head == log.load(tx, GAME, from_snapshot=False) == table.bridge.referee.cache.heads[GAME]
    assert head.seq - 7 < head.snapshot_seq


def test_every_die_follows_from_the_seed_whose_hash_was_posted():
    board = playing()
    board.post("ana", "roll 100d6", "roll 3d1000", "seize by force vs Dremmer")
    with board.store.read() as tx:
        drawn = [logged.event for logged in log.since(tx, GAME) if isinstance(logged.event.fact, e.Drawn)]
        seed = log.seed(tx, drawn[0].fact.seed_hash)
    posts = "".join(post.text for post in board.forum.posts(board.thread))
    assert hashlib.sha256(seed).hexdigest() in posts and seed.hex() not in posts
    assert [len(event.fact.values) for event in drawn] == [100, 3, 2]
    for event in drawn:
        for place, value in enumerate(event.fact.values, event.fact.place):
            draw = hmac.digest(seed, f"{event.entry}:{place}:0".encode(), "sha256")
            assert value == int.from_bytes(draw[:4], "big") % event.fact.sides + 1


def test_real_seeds_cannot_be_foreseen():
    hashes = set()
    for _ in range(2):
        board = playing()
        board.bridge = Bridge(replace(board.deps, entropy=Dependencies(board.store, board.forum).entropy))
        thread = board.start("Dust")
        hashes.add(board.game(thread).threads[thread.id].seed_hash)
    assert len(hashes) == 2


def test_a_stale_head_cannot_append():
    with playing().store.write() as tx:
        head, note = log.load(tx, GAME), [e.Event(None, e.PUBLIC, e.Noted("Hello"))]
        log.append(tx, head, head.game, note, log.Origin(0))
        with pytest.raises(exc.IntegrityError):
            log.append(tx, head, head.game, note, log.Origin(0))


def test_an_event_from_a_newer_release_is_refused():
    with playing().store.write() as tx:
        tx.execute(update(schema.events).values(version=99))
        with pytest.raises(StoreError, match="newer release"):
            log.load(tx, GAME)
