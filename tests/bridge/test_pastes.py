import pytest

from forum_bridge.forums import registry
from tests.table import Seats

TEXT = "When you dig, roll+sharp. On a hit, choose 1:\n\n- Heal 1.\n- Mark xp.\n- Status\n\nOn a miss, you are seen."


def pasted(seats, owner=""):
    return {move.name: move for move in seats.game.moves[owner].moves}


@pytest.fixture(scope="module")
def dig():
    seats = Seats()
    seats.post("mc", f"new move Dig: {TEXT}")
    assert len(pasted(seats)["dig"].options) == 3
    return pasted(seats)


@pytest.mark.parametrize("forum", ["xenforo", "misago", "mybb"])
@pytest.mark.parametrize(
    "post",
    [
        f"Story. [move=new move Dig]{TEXT}[/move] More story.",
        f'[MOVE="New move: Dig"]\n{TEXT}\n[/MOVE]',
        f"[b][move]new move [i]Dig[/i]\n{TEXT}[/move][/b]",
        f"[move]Add a new move called “Dig” - {TEXT}[/move]",
        f"[move]create move Dig {TEXT}[/move]",
        f"[move]new move: Dig for everyone: {TEXT}[/move]",
        f"[move]in Rust Valley: custom move Dig. {TEXT}[/move]",
        f"[move]new move Dig: {TEXT}",
        f"[ move ]new move Dig: {TEXT}[/move]",
    ],
)
def test_every_form_of_the_tag_reads_alike(dig, post, forum):
    seats = Seats(dialect=registry.kind(forum).dialect)
    seats.story("mc", post)
    assert pasted(seats) == dig


def test_in_private_a_paste_runs_to_the_next_move_or_setting(dig):
    seats = Seats()
    seats.mc(f"set remind 24h\nin Rust Valley: new move Dig: {TEXT}\nnew move Nap\nYou sleep.\nset approval off")
    assert pasted(seats)["dig"] == dig["dig"]
    assert pasted(seats)["nap"].no_roll.text == "You sleep."
    assert (seats.game.settings.remind_hours, seats.game.settings.approval, seats.game.last_entry) == (24, "off", 0)


@pytest.mark.parametrize(
    "post",
    [
        "[move]new move Echo: Say [move]roll 2d6[/move] and\n[move=roll 1d6]go[/move] again.[/move]",
        "[move=new move Echo]Say [move]roll 2d6[/move] again.[/move]",
        "[move]new move Echo: Say [move]roll 2d6 again.[/move]",
        "[move]new move Echo: Say [move]roll 2d6[/move] again.",
        "[move=new move Echo]Say [move]new move Inner: x[/move] [move]roll 2d6[/move] again.[/move]",
        "[move]new move Echo: Say this; roll 2d6, then roll 2d6\nagain.[/move]",
    ],
)
@pytest.mark.parametrize("send", [Seats.story, Seats.pm])
def test_a_tag_inside_a_paste_never_runs(post, send):
    seats = Seats()
    said = send(seats, "ben", post)
    assert (said.totals, said.refused, list(pasted(seats, "Bish"))) == ([], False, ["echo"])
    again = seats.post("ben", "echo")
    assert "roll 2d6" in again.public
    assert "again" in again.public
    assert not seats.story("ana", again.played.posts[0]).totals


@pytest.mark.parametrize(
    ("send", "text"),
    [
        (Seats.pm, "new move Nap: You sleep.\nnote Dremmer: he is the traitor"),
        (Seats.pm, "new move Nap: You sleep.\n\nharm Keeler 2"),
        (Seats.pm, "new move Nap: You sleep.\n[move]harm Keeler 2[/move]"),
        (Seats.story, "[move]new move Nap: You sleep.\nRain falls. [move]harm Keeler 2[/move]"),
        (Seats.story, "[move]new move Nap: You sleep.[move]\nRain falls."),
    ],
)
def test_a_paste_with_no_closing_tag_swallows_no_command(send, text):
    seats = Seats()
    said = send(seats, "mc", text)
    assert "part of that move or a command" in said.to("mc")
    assert (said.public, seats.game.moves, seats.harm("Keeler")) == ("", {}, 6)


def test_between_tags_such_a_line_is_text():
    seats = Seats()
    seats.mc("[move]new move Nap: You sleep.\nNote that you snore.[/move]\nnew move Cut: Deal\nharm as you like.")
    assert list(pasted(seats)) == ["nap", "cut"]


@pytest.mark.parametrize(
    ("heading", "name"),
    [("**Cold Eye**:", "cold eye"), ("❏ Cold Eye:", "cold eye"), ("## _Cold Eye_\n", "cold eye"), ("Dr. Ow:", "dr ow")],
)
def test_a_name_is_read_without_its_decoration(heading, name):
    seats = Seats()
    seats.mc(f"new move {heading} You stare.")
    assert list(pasted(seats)) == [name]


def test_a_tag_after_a_paste_runs():
    said = Seats().story("ben", "[move=new move Nap]Roll+cool. On a hit, you sleep.[/move] So: [move]nap[/move]", 4, 4)
    assert "You sleep" in said.public
    assert len(said.totals) == 1


def test_an_untagged_line_in_the_thread_is_story():
    said = Seats().story("ben", "New move: pick a fight.\n[move]roll 2d6[/move]", 4, 4)
    assert said.totals == [8]


@pytest.mark.parametrize("heading", ["Dig: ", "Dig\n", "**Dig**: ", "Dig: You have a spade. "])
def test_a_move_with_no_new_move_runs_none_of_its_lines_and_is_offered(heading):
    seats = Seats()
    said = seats.pm("ana", f"{heading}When you dig, roll+sharp. On a hit, choose 1:\n- mark xp\n- take 1 harm")
    assert "Shall I add it as “Dig”?" in said.to("ana")
    assert (said.public, seats.game.moves, seats.harm("Keeler")) == ("", {}, 6)
    seats.pm("ana", "yes")
    assert len(pasted(seats, "Keeler")["dig"].options) == 2


def test_a_note_that_reads_like_a_move_is_a_note():
    seats = Seats()
    seats.mc("note Dremmer: when you meet him, roll+cool. On a miss, he shoots.")
    assert seats.game.notes["Dremmer"]


@pytest.mark.parametrize(
    ("heading", "name"),
    [("Here When It Counts", "here when it counts"), ("Up. And. Away", "up and away"), ("Old Oath †", "old oath")],
)
def test_a_title_is_the_whole_name(heading, name):
    seats = Seats()
    seats.post("ana", f"new move {heading}: When you arrive, mark experience.")
    assert seats.game.moves["Keeler"].get(name)
