"""Two databases that commit 8fc6854 left in mid-play open with the numbers that they had, and play on.

They hold the same game, once on a forum and once hosted, with dice from the stored seed. Vega is untenable (#15) and
Marie has a call (#16). Keeler (#17) and Rook (#18) have sealed their picks against Bish, and Frost is in a duel with
Doom (#19). #7 was undone, #8 adjusted and #9 redone. The thread has seen nothing of Zebulon or Rolf the Traitor.

The post that pastes Bonefeel is reworded from the one that was played. 8fc6854 gives the same event and reply for both,
and the inbox's digest and record of the post are those that it writes for this wording.
"""

import json

import pytest

from forum_bridge.store import Store, log
from tests.store.databases import restored
from tests.store.frozen import frozen_board, recorded
from tests.webhook.hosted import table as hosted

FORUM, HOSTED = "forum-8fc6854", "hosted-8fc6854"


class OnForum:
    def __init__(self, folder):
        self.board, self.recorded = frozen_board(FORUM, folder), recorded(FORUM)
        self.store = self.board.store

    def post(self, by, command):
        self.board.post(by, command)

    def pm(self, by, command):
        self.board.pm(by, command)


class Hosted:
    def __init__(self, folder, monkeypatch):
        self.store, self.recorded = Store(restored(HOSTED, folder)), recorded(HOSTED)
        monkeypatch.setattr(hosted, "new_store", lambda: self.store)
        self.host = hosted.Host()

    def visitor(self, name):
        return hosted.Visitor(self.host, self.recorded["links"][name])

    def post(self, by, command):
        self.visitor(by).send(command)

    def pm(self, by, command):
        self.visitor(by).send(command, "private")


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Hosted(tmp_path, monkeypatch)


@pytest.fixture(params=["forum", "hosted"])
def table(request, tmp_path, monkeypatch):
    return OnForum(tmp_path) if request.param == "forum" else Hosted(tmp_path, monkeypatch)


def game_of(table):
    with table.store.read() as tx:
        game = log.load(tx, 1).game
        assert game == log.load(tx, 1, from_snapshot=False).game
    return game


def numbers_of(game):
    plain = ("stats", "harm_left", "armor", "status", "hx", "counters", "highlights", "improvements", "notes", "swaps")
    sheets = {
        name: {field: getattr(sheet, field) for field in plain}
        | {
            "weapons": [weapon.name for weapon in sheet.weapons],
            "gear": [thing.name for thing in sheet.gear],
            "bonuses": [bonus.reason for bonus in sheet.bonuses],
        }
        for name, sheet in game.sheets.items()
    }
    numbers = {
        "last_entry": game.last_entry,
        "sheets": sheets,
        "harm_taken": {name: npc.harm_taken for name, npc in game.npcs.items()},
        "clocks": {clock.name: (clock.filled, clock.segments, clock.shown) for clock in game.clocks.values()},
        "notes": game.notes,
        "moves": {owner: [move.name for move in own.moves] for owner, own in game.moves.items()},
        "effects": [(effect.holder, effect.on, effect.amount) for effect in game.effects.values()],
        "questions": [(each.entry, each.kind, each.character) for each in game.questions.values()],
    }
    return json.loads(json.dumps(numbers))  # tuples become lists, as in the record


def test_it_opens_with_the_numbers_that_it_had(table):
    assert numbers_of(game_of(table)) == table.recorded["numbers"]


def test_its_conflicts_are_played_out_with_the_stored_seed(table):
    table.pm("ben", "pick #17 little harm, terrible harm, control, frighten")
    table.pm("mc", "approve 17")
    table.pm("ben", "pick #18 little harm, terrible harm, control, frighten")
    table.pm("mc", "approve 18")
    table.pm("gil", "pick #19 terrible harm, little harm")
    table.pm("gil", "pick #19 terrible harm")  # the further pick, since Frost had missed
    table.pm("mc", "approve 19")
    harm_left = {name: sheet.harm_left for name, sheet in game_of(table).sheets.items()}
    assert harm_left == {"Keeler": 4, "Bish": 3, "Marie": 6, "Rook": 3, "Vega": 0, "Frost": 2, "Doom": 5}


def test_its_other_questions_are_answered_and_its_old_entries_undone(table):
    table.post("eli", "pick #15 weird")
    table.post("cy", "ferry, pick cargo, lantern")
    table.pm("mc", "undo 2")
    table.pm("mc", "undo 8")
    table.pm("mc", "tick The well fails")
    game = game_of(table)
    vega = game.sheets["Vega"]
    assert (vega.status, vega.harm_left, vega.stats["weird"]) == ("active", 1, 1)
    assert (game.npcs["Dremmer"].harm_taken, game.sheets["Rook"].harm_left) == (0, 6)
    assert game.sheets["Keeler"].stats["hard"] == 3
    assert game.clocks["The well fails"].filled == 2
    assert [effect.holder for effect in game.effects.values()] == ["Rook", "Bish", "Bish"]
    assert {question.entry for question in game.questions.values()} == {17, 18, 19}


def test_on_a_forum_no_old_post_runs_again(tmp_path):
    assert OnForum(tmp_path).board.wait(120).nothing


def test_hosted_links_and_cookies_still_work_and_dead_ones_do_not(site):
    for name in site.recorded["links"]:
        assert site.visitor(name).entered.status_code == 303
    client = site.host.app.test_client()
    for link in site.recorded["dead_links"]:  # one replaced, and one revoked
        assert client.post(link).status_code == 404
    client.set_cookie("seat", site.recorded["cookie_of_ana"])
    assert client.get(site.visitor("ana").home).status_code == 200


def test_hosted_private_messages_are_still_private(site):
    sealed = "Keeler picks terrible harm and little harm"
    assert sealed in site.visitor("ana").text("body")
    assert "sold the map" in site.visitor("mc").text("body")
    seen_by_ben = site.visitor("ben").text("body")
    assert sealed not in seen_by_ben and "Zebulon" not in seen_by_ben and "Traitor" not in seen_by_ben


def test_its_open_conflicts_stay_between_two(table):
    table.post("cy", "seize by force vs Bish")
    sides = {number: [side.character for side in entry.sides] for number, entry in game_of(table).entries.items()}
    assert (sides[17], sides[18], sides[20]) == (["Keeler", "Bish"], ["Rook", "Bish"], ["Marie", "Bish"])
