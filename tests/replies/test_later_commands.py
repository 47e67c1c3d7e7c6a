"""A reply is worded after all of a post's commands have run, so a character may have a new name by then."""

from forum_bridge.scenes.script import Step
from tests.table import Seats, offered, plain

VAULT = "new move Vault: Roll+cool. On a 10+, you are over. On a 7-9, take 1-harm if the wall is spiked."


def then_renamed(seats, command, *dice):
    played = seats.table.play(Step("", "ana", post=f"[move]{command}[/move] [move]rename Snow[/move]", dice=dice))
    return plain("\n".join(played.posts))


def test_hold_is_counted_under_the_new_name():
    assert "Keeler has 3 hold" in then_renamed(Seats(), "keep an eye out", 6, 6)


def test_a_line_to_copy_is_still_given():
    seats = Seats()
    seats.post("ana", VAULT)
    assert offered(then_renamed(seats, "vault", 3, 3))


def test_the_whole_sheet_is_shown():
    reply = then_renamed(Seats(), "my sheet")
    assert "Snow (ana)" in reply and "Bish" not in reply
