from tests.table import Seats


def table(keys):
    return Seats([("house.toml", f"[moves.gambit]\n{keys}")])


def test_twelve_or_more_starts_from_the_strong_band():
    seats = table('stat = "none"\nstrong = { text = "Good.", hold = 1 }\ngreat.text = "Superb."')
    assert ["Superb." in seats.post("ana", "gambit", 6, die).public for die in (5, 6)] == [False, True]
    assert len(seats.game.hold("Keeler")) == 2


def test_with_several_stats_the_roller_says_which():
    seats = table('stats = ["hot", "hard"]')
    said = seats.post("ana", "gambit", 3, 3)
    assert not said.totals and "hot or hard" in said.to("ana")
    assert [seats.post("ana", f"gambit with {stat}", 3, 3).totals for stat in ("hot", "hard")] == [[5], [8]]


def test_a_counter_can_be_rolled():
    seats = table('counter = "stock"')
    seats.post("ana", "mark stock +2")
    assert [seats.post(by, "gambit", 3, 3).totals for by in ("ana", "ben")] == [[8], [6]]


def test_a_move_with_no_roll_draws_no_dice_and_uses_no_bonus():
    seats = table('no_roll = { text = "{who} bleeds for it.", hurt = 2, mark = "xp" }')
    seats.mc("give Keeler +1 forward")
    said = seats.post("ana", "gambit")
    assert "Keeler bleeds for it." in said.public and not said.totals
    assert (seats.harm("Keeler"), seats.effects("Keeler")) == (5, [("roll", 1)])
    assert seats.post("ana", "gambit +1").refused


def test_an_npcs_standing_pick_works_in_any_move_where_the_enemy_picks():
    seats = table('stat = "none"\nstrong.enemy_picks = 1\noptions = [{ name = "grovel" }, { name = "bolt" }]')
    seats.mc("npc Dremmer: 3-harm, picks bolt")
    said = seats.post("ana", "gambit vs Dremmer", 6, 6).public
    assert "Dremmer picks bolt" in said and "miss" not in said


def test_an_option_may_be_a_question_and_may_name_the_enemy():
    options = '[{ name = "Who goes there?", text = "{enemy} must say" }, { name = "cut and run" }]'
    seats = table(f'stat = "none"\nstrong.picks = 1\noptions = {options}')
    assert ": Dremmer must say" in seats.post("ana", "gambit vs Dremmer", 6, 6).public
    assert "picks who goes there?" in seats.post("ana", "pick who goes there?").public
