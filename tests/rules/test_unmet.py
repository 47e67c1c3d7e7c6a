import pytest

from tests.table import Seats, offered

SECRETS = ("Zebulon", "Yorick", "Traitor")


@pytest.fixture
def seats():
    seats = Seats()
    seats.mc("npc Zebulon: 4-harm\nnpc Yorick: 1-harm\nnpc Rolf the Traitor: 2-harm")
    return seats


def leaks(*steps):
    heard = "\n".join(said.public + said.to("ana") + said.to("ben") for said in steps)
    return [secret for secret in SECRETS if secret in heard]


def test_a_slip_in_an_unmet_name_is_put_to_the_mc_and_the_dice_stand(seats):
    seats.mc("set default npc 1-harm")
    said = seats.post("ana", "seize by force vs Zebulo, pick 1", 1, 1)
    assert said.totals == [4] and not leaks(said)
    assert "enemy 1: Zebulon" in offered(said.to("mc"))
    seats.mc("enemy 1: Zebulon")
    assert seats.harm("Keeler") == 3


def test_an_npc_fights_with_its_own_numbers_under_the_words_that_were_typed(seats):
    fight = seats.post("ana", "seize by force vs Rolf, pick 1", 1, 1)
    assert seats.harm("Keeler") == 5
    rulings = [seats.mc(text) for text in ("harm Rolf the Traitor 1", "heal Traitor 1", "undo 1", "out Rolf")]
    assert not leaks(fight, *rulings, seats.post("ben", "status"))
    assert all("Rolf" in said.public for said in rulings)
    assert "Rolf the Traitor, known to the players as Rolf" in seats.mc("npcs").to("mc")


def test_the_mcs_numbers_reach_a_move_that_has_only_the_first_name(seats):
    seats.post("ana", "seize by force vs Moss, pick 1", 1, 1)
    said = seats.mc("npc Moss the Traitor: 3-harm")
    assert seats.harm("Keeler") == 4 and not leaks(said)


def test_an_npc_line_in_the_thread_makes_the_whole_name_known(seats):
    seats.post("ana", "go aggro on Rolf", 1, 1)
    seats.post("mc", "npc Rolf the Traitor: 3-harm")
    seats.post("mc", "npc Zebulon: 2-armor")
    assert "on Rolf the Traitor" in seats.post("ana", "go aggro on Rolf", 1, 1).public
    assert "Zebulon" in seats.post("ana", "go aggro on Zebulan", 1, 1).to("ana")


@pytest.mark.parametrize(
    "ruling", ["out Yorick", "harm Yorick 2", "harm Yorick from Zebulon", "harm Yorick 2 from Moss", "clear Yorick"]
)
def test_a_private_ruling_on_unmet_npcs_stays_private_and_can_be_undone(seats, ruling):
    said = seats.mc(ruling)
    assert "Yorick" in said.to("mc")
    assert not leaks(said, seats.post("ana", "status"), seats.pm("mc", "undo 1"), seats.post("ana", "status"))
    assert (seats.game.npcs["Yorick"].status, seats.harm("Yorick")) == ("active", 0)


def test_the_mc_is_asked_before_a_private_stun_shows_an_unmet_npc(seats):
    asked = seats.pm("mc", "harm Yorick s-harm")
    assert not leaks(asked) and "the players would learn of Yorick" in asked.to("mc")
    assert "Stunned: Yorick" in seats.pm("mc", "yes").public


def test_a_ruling_on_a_pc_shows_only_the_words_that_the_mc_typed(seats):
    said = seats.mc("harm Keeler from Rol")
    assert "from Rolf" in said.public and not leaks(said)


def test_a_player_is_not_told_that_an_unmet_npc_is_out(seats):
    seats.mc("out Yorick")
    said = seats.post("ana", "seize by force vs Yorick, pick 1", 1, 1)
    assert not said.refused and seats.waiting == ["mc"]


@pytest.mark.parametrize("typed", ["Traitor", "Zeb", "Zebulo", "Yoric"])
def test_a_near_name_gets_the_same_reply_as_if_there_were_no_such_npc(seats, typed):
    heard = [each.post("ana", f"go aggro on {typed}", 3, 3) for each in (seats, Seats())]
    assert (heard[0].public, heard[0].to("ana")) == (heard[1].public, heard[1].to("ana"))


@pytest.mark.parametrize(
    ("by", "first", "name"),
    [
        ("ana", "read {}", "Zebulon"),
        ("ana", "read {}", "Yorick"),
        ("mc", "call Keeler: go aggro on {}", "Rolf"),
        ("mc", "harm Keeler 2 from {}", "Zebulon"),
    ],
)
def test_a_name_is_new_only_once_whether_or_not_the_mc_has_such_an_npc(seats, name, by, first):
    unprepared = Seats()
    for each, other in ((seats, "Yorick"), (unprepared, "Dremmer")):
        each.mc(f"out {other}")
        each.post(by, first.format(name), *([3, 3] if by == "ana" else []))
    heard = [each.post("ana", f"go aggro on {name}", 4, 4).public for each in (seats, unprepared)]
    assert heard[0] == heard[1] and "new name" not in heard[0]


@pytest.mark.parametrize("ruling", ["harm Traitor 1", "harm Keeler 2 from traitor", "call Keeler seize vs traitor"])
def test_the_mc_is_asked_before_the_thread_gets_a_word_that_they_did_not_type(seats, ruling):
    asked = seats.post("mc", ruling)
    assert asked.public == "" and "Rolf the Traitor" in asked.to("mc")
    said = seats.pm("mc", "yes 2")
    assert "Rolf" in said.public and not leaks(said)


@pytest.mark.parametrize(
    ("by", "typed"), [("dee", "join as Zebulon: cool 0, hard 0, hot 0, sharp 0, weird 0"), ("ben", "rename to Zebulon")]
)
def test_a_player_may_take_an_unmet_name_and_only_the_mc_hears_of_it(seats, by, typed):
    seats.mc("note Zebulon: owes a debt\nharm Zebulon 1")
    seats.post("ana", 'sheet: hx "Zebulon" +1')
    said = seats.post(by, typed)
    assert "Zebulon" in seats.game.sheets and "Other" not in said.public + said.to(by)
    assert "Other Zebulon" in said.to("mc") and seats.game.sheets["Keeler"].hx == {"Zebulon": 1}
    assert (seats.harm("Other Zebulon"), list(seats.game.notes)) == (1, ["Other Zebulon"])
    seats.post(by, "undo")
    undone = seats.pm(by, "yes")
    assert "Zebulon" not in seats.game.sheets and "Other Zebulon" in seats.game.npcs and "Other" not in undone.public


@pytest.mark.parametrize("sheet", ["cool 0", "cool 0, hard 0, hot 0, sharp 0, weird 0, harm 2"])
def test_a_join_that_does_not_run_is_no_test_of_a_name(seats, sheet):
    right, wrong = (seats.post("dee", f"join as {name}: {sheet}") for name in ("Zebulon", "Quentin"))
    assert right.to("dee").replace("Zebulon", "Quentin") == wrong.to("dee")
    assert "Zebulon" in seats.game.npcs and not right.to("mc")


def test_a_player_may_take_the_secret_whole_name_of_an_npc_in_play(seats):
    seats.post("ana", "seize by force vs Rolf, pick 1", 1, 1)
    seats.post("dee", 'join as "Rolf the Traitor": cool 0, hard 0, hot 0, sharp 0, weird 0')
    seats.mc("harm Rolf the Traitor 1")
    assert seats.harm("Rolf the Traitor") == 5 and "Rolf" in seats.game.npcs


@pytest.mark.parametrize(
    ("name", "npc"), [("Zebulon", "Other Zebulon"), ("Rolf the Traitor", "Other Rolf the Traitor")]
)
def test_rulings_on_an_npc_can_be_corrected_after_a_player_takes_its_name(seats, name, npc):
    seats.mc(f"harm {name} 1\nharm {name} 2\nnote {name}: owes a debt")
    note = seats.game.last_change
    seats.post("dee", f'join as "{name}": cool 0, hard 0, hot 0, sharp 0, weird 0')
    seats.mc(f"note {name}: a new player")
    said = seats.mc(f"undo 1\nadjust 2: {npc} suffers 4\nundo c{note}")
    assert (seats.harm(npc), seats.harm(name), seats.game.notes) == (4, 6, {name: ("a new player",)})
    assert not said.public and "#2" not in seats.mc(f"history {name}").to("mc")
    seats.pm("mc", f"undo {npc}")
    seats.mc("yes")
    assert (seats.harm(npc), seats.harm(name)) == (0, 6)


def test_undoing_an_npc_whose_name_was_taken_undoes_its_rulings_and_leaves_the_player(seats):
    seats.mc("npc Quentin: 2-harm\nharm Quentin 1")
    written = seats.game.last_change
    seats.post("ben", "rename to Quentin")
    assert offered(seats.pm("mc", f"undo c{written}").to("mc")) == [f"undo c{written} with #1"]
    seats.mc("yes")
    assert "Other Quentin" not in seats.game.npcs and "Quentin" in seats.game.sheets


def test_a_ruling_under_a_secret_whole_name_follows_the_npc_when_a_player_takes_that_name(seats):
    seats.mc("harm Rolf the Traitor 1")
    seats.mc("heal Rolf 1")
    seats.post("dee", 'join as "Rolf the Traitor": cool 0, hard 0, hot 0, sharp 0, weird 0')
    seats.mc("adjust 1: Rolf suffers 3")
    assert (seats.harm("Rolf"), seats.harm("Rolf the Traitor")) == (2, 6)


def test_the_mc_cannot_give_a_pc_the_secret_whole_name_of_an_npc_in_play(seats):
    seats.post("ana", "seize by force vs Rolf, pick 1", 1, 1)
    seats.pm("mc", 'as Bish, rename "Rolf the Traitor"')
    assert seats.pm("mc", "yes").refused and "Bish" in seats.game.sheets
