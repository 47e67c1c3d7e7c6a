"""With no forum to compare with, a backup must know that it is one."""

import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from forum_bridge.bridge import Bridge, Dependencies
from forum_bridge.bridge.table_page import game_page
from forum_bridge.forums.none.adapter import OwnForum
from forum_bridge.store import Store, backup, log
from tests.store.databases import restored
from tests.webhook.hosted import table
from tests.webhook.hosted.table import Host, Visitor


@pytest.fixture
def host_on(tmp_path, monkeypatch):
    def start(name):
        monkeypatch.setattr(table, "new_store", lambda: Store(str(tmp_path / name)))
        host = Host()
        host.bridge.drain()
        return host

    return start


def game(store):
    with store.read() as tx:
        return log.load(tx, 1).game


def copy_by_hand(store, file):
    with closing(sqlite3.connect(store.path)) as live, closing(sqlite3.connect(file)) as copy:
        live.backup(copy)


@pytest.mark.parametrize("save", [backup.save, copy_by_hand])
def test_a_restored_game_takes_a_new_seed_and_higher_numbers_and_the_mc_hears_of_links(host_on, tmp_path, save):
    live = host_on("live.db")
    mc = live.start()
    ana = mc.invite("ana", "Keeler")
    ana.send("roll 2d6")
    save(live.store, tmp_path / "monday.db")
    for _ in range(3):
        ana.send("roll 2d6")
    before = game(live.store)

    host = host_on("monday.db")
    after, told = game(host.store), Visitor(host, mc.link).text()
    assert after.threads["1"].seed_hash != before.threads["1"].seed_hash and after.last_entry > before.last_entry
    assert "The private links that MC and ana had" in told and after.threads["1"].seed_hash in told
    Visitor(host, ana.link).send("roll 2d6")
    page = game_page(host.service.deps, 1)
    assert ([entry.number for entry in page.log if entry.number], page.pages) == ([102, 1], 1)

    Bridge(host.service.deps).drain()
    assert game(host.store).threads == after.threads


@pytest.mark.parametrize("as_backup", [True, False])
def test_an_unmarked_backup_of_an_earlier_release_is_told_from_its_live_file(tmp_path, as_backup):
    file = restored("hosted-8fc6854", tmp_path, as_backup)
    with closing(sqlite3.connect(file)) as old:
        seeds = {seed for (seed,) in old.execute("SELECT hash FROM seeds")}
    store = Store(file)
    Bridge(Dependencies(store, OwnForum(store))).drain()
    assert [thread.seed_hash not in seeds for thread in game(store).threads.values()] == [as_backup]


def test_a_copy_that_is_written_over_the_live_file_is_noticed_each_time(host_on, tmp_path):
    host = host_on("live.db")
    mc = host.start()
    copy_by_hand(host.store, tmp_path / "monday.db")
    mc.send("roll 2d6")
    seeds = {game(host.store).threads["1"].seed_hash}
    for is_restored in (True, True, False):
        host.service.stop()
        host.store.close()
        if is_restored:
            (tmp_path / "live.db").write_bytes((tmp_path / "monday.db").read_bytes())
        host = host_on("live.db")
        seeds.add(game(host.store).threads["1"].seed_hash)
    assert len(seeds) == 3


def test_a_whole_folder_that_is_written_over_the_live_one_is_noticed(host_on, tmp_path, monkeypatch):
    with monkeypatch.context() as on_monday:
        on_monday.setattr(backup, "time", SimpleNamespace(time=lambda: time.time() - 86400))
        host = host_on("live.db")
        host.start()
        seed = game(host.store).threads["1"].seed_hash
        host.service.stop()
        host.store.close()
    for file in tmp_path.glob("live.db*"):
        file.write_bytes(file.read_bytes())
    assert game(host_on("live.db").store).threads["1"].seed_hash != seed
