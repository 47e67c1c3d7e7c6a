import pytest

from tests.table import Seats


@pytest.fixture
def seats():
    seats = Seats()
    seats.post("ana", "mark barter +4")
    seats.post("ana", "new move Bribe: Roll+barter spent (max roll+3). On a hit, you are in.")
    return seats


def barter(seats):
    return seats.game.sheets["Keeler"].counters.get("barter", 0)


@pytest.mark.parametrize(("line", "cause"), [("bribe", "Say how much"), ("bribe, spend 4 barter", "at most 3")])
def test_what_is_spent_is_settled_before_the_dice(seats, line, cause):
    said = seats.post("ana", line, 3, 3)
    assert (said.totals, barter(seats)) == ([], 4)
    assert cause in said.to("ana")


def test_nobody_spends_more_than_they_have(seats):
    seats.post("ana", "bribe, spend 3 barter", 3, 3)
    assert "only 1 barter" in seats.post("ana", "bribe, spend 2 barter", 3, 3).to("ana")
    seats.post("ana", "new move Feast: Spend 2-barter. Everyone eats.")
    assert "only 1 barter" in seats.post("ana", "feast").to("ana")
    assert seats.post("ana", "bribe, spend 0 barter", 3, 3).totals == [6]


def test_redo_spends_once_and_undo_gives_it_back(seats):
    seats.post("ana", "bribe, spend 2 barter", 3, 3)
    seats.mc("redo last")
    assert barter(seats) == 2
    seats.mc("undo last")
    assert barter(seats) == 4


def test_harm_suffered_is_the_last_blow_that_stands(seats):
    seats.post("ana", "new move Reel: When you suffer harm, roll+harm suffered. On a 10+, you are out.")
    assert seats.post("ana", "reel", 3, 3).totals == [6]
    seats.mc("harm Keeler 3\nharm Keeler 2\nharm Bish 4")
    assert seats.post("ana", "reel", 3, 3).totals == [7]
    seats.mc("undo 3")
    assert seats.post("ana", "reel", 3, 3).totals == [8]


def test_a_forward_can_be_named_in_the_roll_that_takes_it(seats):
    seats.post("ana", "new move Pray: When you pray, take +1 forward.")
    assert seats.post("ana", "act under fire (pray)", 3, 3).totals == [8]
    seats.post("ana", "pray")
    assert seats.post("ana", "act under fire (pray)", 3, 3).totals == [8]
    assert seats.post("ana", "act under fire", 3, 3).totals == [7]


@pytest.fixture
def sealed(seats):
    """Keeler has 4 barter, and has promised 3 of it in a conflict that Bish has not answered."""
    seats.mc("set approval off")
    seats.post("ana", "new move Grease: Spend 3 barter to take a 10+ instead of rolling.")
    seats.pm("ana", "yes")
    seats.post("ana", "seize by force vs Bish (grease)", 1, 1)
    seats.pm("ana", "pick control, impress, terrible harm")
    return seats


@pytest.mark.parametrize(
    "line",
    ["pay Marie 2 barter", "spend 2 barter", "sheet: barter 2", "bribe, spend 2 barter", "act under fire (grease)"],
)
def test_what_a_conflict_will_spend_is_reserved(sealed, line):
    said = sealed.post("ana", line, 3, 3)
    assert (said.public, barter(sealed)) == ("", 4)
    assert "will spend 3 barter" in said.to("ana")


def test_the_rest_may_be_spent_during_a_conflict(sealed):
    sealed.post("ana", "pay Marie 1 barter")
    assert "Not applied" not in sealed.pm("ben", "contest, pick control", 1, 1).public
    assert barter(sealed) == 0


def test_a_yield_frees_what_was_reserved(sealed):
    sealed.post("ben", "yield")
    assert not sealed.post("ana", "pay Marie 4 barter").refused


def test_the_reveal_reports_a_price_that_the_mc_has_taken_away(sealed):
    sealed.mc("sheet Keeler: barter 1")
    assert not sealed.post("ana", "mark barter +1").refused
    assert "Not applied" in sealed.pm("ben", "contest, pick control", 1, 1).public


def test_a_move_cannot_be_named_once_the_dice_are_known(seats):
    seats.post("ana", "new move Pray: When you pray, take +1 forward.")
    seats.post("ben", "seize by force vs Keeler", 1, 1)
    seats.pm("ana", "contest", 1, 1)
    assert "Only the picks can change" in seats.pm("ana", "seize by force (pray), pick control").to("ana")


@pytest.mark.parametrize(("by", "answer"), [("ben", "contest (rally)"), ("mc", "as Bish, contest (rally)")])
def test_a_pool_is_reserved_only_from_the_side_that_spends_it_so_its_answer_stays_sealed(seats, by, answer):
    seats.mc("set approval off\npool team 2")
    seats.pm("mc", "new move Rally: Spend 1 team to take a 10+ instead of rolling.")
    seats.mc("yes")
    seats.post("ana", "seize by force vs Bish", 1, 1)
    seats.pm(by, f"{answer}, pick control, impress, terrible harm", 1, 1)
    assert "will spend 1 team" in seats.post("ben", "spend 2 team").to("ben")
    assert not seats.post("ana", "spend 2 team").refused
    assert "Not applied" in seats.pm("ana", "pick control").public


def test_a_redo_may_spend_what_the_move_has_spent_already(seats):
    seats.post("ana", "bribe, spend 3 barter", 3, 3)
    seats.mc("redo last: bribe, spend 2 barter")
    assert barter(seats) == 2
