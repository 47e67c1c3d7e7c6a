from forum_bridge.built_in import built_in
from forum_bridge.rules.model.moves import Move
from tests.table import Seats, offered

STAND_FIRM = Move("stand firm", "nerve", aliases=("seize",))


def test_an_overlay_drops_what_its_stats_cannot_play():
    book = built_in().overlaid([STAND_FIRM], stats=("nerve", "hard"))
    assert {"stand firm", "go aggro", "help"} < book.moves.keys() and "act under fire" not in book.moves
    assert [option.name for option in book.untenable] == ["die", "new playbook", "hard"]
    assert book.get("roll +nerve") and not book.get("roll +cool")
    assert "seize" not in book.moves["seize by force"].aliases
    assert "stand firm" not in built_in().moves


def test_an_overlay_is_made_once_and_can_be_laid_over_again():
    game = built_in().overlaid([STAND_FIRM], only=True, stats=("nerve",))
    assert game is built_in().overlaid((STAND_FIRM,), only=True, stats=("nerve",)) is game.overlaid()
    assert list(game.overlaid([Move("brood", "nerve")]).moves) == ["stand firm", "brood"]
    assert list(game.moves) == ["stand firm"]


def test_a_game_without_harm_shows_and_deals_none():
    seats = Seats([("house.toml", "[game]\nharm = false")])
    assert "Harm" not in seats.post("ana", "status").public
    assert "suffers" not in seats.post("ana", "seize vs Bish, pick 1", 1, 1).public
    assert all("no Harm" in seats.pm("mc", line).to("mc") for line in ("harm Bish 2", "sheet Bish: harm 2"))


def test_experience_can_come_of_a_miss():
    seats = Seats([("house.toml", '[game]\nexperience = "miss"')])
    seats.post("ana", "sheet: highlight cool")
    assert ["marks xp" in seats.post("ana", "act under fire", n, n).public for n in (6, 1)] == [False, True]


def test_a_game_has_its_own_ways_back():
    way = '{ name = "scarred", stat = "hot", shift = -2, says = "{who} limps home." }'
    seats = Seats([("house.toml", f"[game]\nways_back = [{way}]")])
    assert "weird" not in seats.mc("harm Marie 9").public
    assert "Marie limps home." in seats.post("cy", "scarred").public
    assert (seats.game.sheets["Marie"].stats["hot"], seats.harm("Marie")) == (-1, 1)


def test_a_game_may_have_none_of_the_moves_that_flows_look_up():
    seats = Seats([("house.toml", '[game]\nmoves = "own"\n[moves.duel]\nlike = "single combat"')])
    assert "Basic" not in seats.post("ana", "moves").public
    seats.mc("give Bish hold 2")
    assert "1 hold left" in seats.post("ben", "spend hold").public
    assert "no watch" in seats.post("ana", "fire overwatch vs Bish").to("ana")
    assert "sealed" in seats.post("ana", "duel vs Bish", 3, 3).public


def test_another_game_is_joined_and_played_with_its_own_stats():
    text = '[game]\nstats = ["nerve", "wits"]\nmoves = "own"\nharm = false\n[moves."stand firm"]\nstat = "nerve"'
    seats = Seats([("school.toml", text)], fresh=True)
    assert offered(seats.post("mc", "start game School").public)[0] == "join as Newcomer: nerve +1, wits +1"
    assert "Harm" not in seats.post("ana", "join as Ash: nerve +2, wits -1").public
    assert [seats.post("ana", line, 3, 3).totals for line in ("stand firm", "roll +wits", "go aggro")] == [[8], [5], []]
