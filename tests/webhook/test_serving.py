"""A page that polls costs nothing while it is unchanged, and never misses a change."""

import gzip
import re

import pytest

from tests.webhook.hosted.table import loaded_host
from webhook import sections


class Tab:
    def __init__(self, client, path):
        self.client, self.path, self.etag = client, path, ""
        assert self.poll() == 200

    def poll(self):
        response = self.client.get(self.path, headers={"If-None-Match": self.etag})
        self.etag = response.headers.get("ETag", self.etag)
        return response.status_code


@pytest.fixture
def table():
    mc = loaded_host().start()
    return mc, mc.invite("ana", "Keeler"), mc.invite("ben", "Bish")


def public_path(visitor):
    return re.search(r"/table/\w{32}", visitor.source())[0]


def tabs_of(*visitors):
    return [Tab(each.client, each.home) for each in visitors] + [Tab(visitors[0].client, public_path(visitors[0]))]


def test_an_unchanged_page_is_not_rendered_though_another_game_goes_on(table, monkeypatch):
    tabs = tabs_of(*table)
    table[0].host.start("Dust").invite("cy", "Marie")
    monkeypatch.delattr(sections, "context")
    assert [tab.poll() for tab in tabs] == [304] * 4


def test_each_kind_of_change_reaches_those_who_can_see_it(table):
    mc, ana, _ = table
    tabs = tabs_of(*table)
    for change, seen_by in (
        (lambda: mc.send("harm Keeler 1"), "mc ana ben public"),
        (lambda: ana.send("gibberish", "private"), "ana"),
        (lambda: ana.post("copy-as", format="plain"), "ana"),
        (lambda: mc.post("invite", name="cy"), "mc"),
        (lambda: mc.post("revoke", person=4), "mc"),
    ):
        change()
        changed = [name for name, tab in zip(("mc", "ana", "ben", "public"), tabs, strict=True) if tab.poll() == 200]
        assert changed == seen_by.split()
    mc.post("revoke", person=2)
    mc.send("set page off")
    assert [tab.poll() for tab in tabs] == [200, 404, 200, 404]


def test_a_sealed_pick_changes_no_etag_but_its_owners_and_the_mcs(table):
    mc, ana, _ = table
    mc.host.roll([4, 4])
    ana.send("seize by force vs Bish")
    tabs = tabs_of(*table)
    ana.rank("terrible harm", "control")
    assert [tab.poll() for tab in tabs] == [200, 200, 304, 304]


def test_the_answer_after_a_secret_change_is_the_same_as_an_idle_polls(table):
    mc, ana, _ = table
    tab = Tab(ana.client, ana.home)

    def answer():
        response = tab.client.get(tab.path, headers={"If-None-Match": tab.etag})
        return response.status, list(response.headers), response.data

    idle = answer()
    mc.send("npc Lurker: 2-harm, 0-armor", "private")
    assert answer() == idle and idle[0].startswith("304")


def test_an_etag_is_of_no_use_to_anyone_but_its_owner(table):
    mc, ana, ben = table
    headers = {"If-None-Match": Tab(ana.client, ana.home).etag}
    clients = ana.client, ben.client, mc.host.app.test_client()
    assert [client.get(ana.home, headers=headers).status_code for client in clients] == [304, 200, 404]


def test_an_etag_still_matches_after_a_proxy_has_added_its_suffix(table, monkeypatch):
    tab = Tab(table[1].client, table[1].home)
    tab.etag = tab.etag[:-1] + '-gzip"'
    monkeypatch.delattr(sections, "context")
    assert tab.poll() == 304


def test_a_page_is_compressed_for_those_who_ask(table):
    mc = table[0]
    for path in (mc.home, public_path(mc)):
        plain, packed = mc.client.get(path), mc.client.get(path, headers={"Accept-Encoding": "br, gzip"})
        assert (gzip.decompress(packed.data), packed.content_encoding) == (plain.data, "gzip")
        assert len(packed.data) < len(plain.data) / 3
