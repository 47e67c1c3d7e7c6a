"""In a conflict of up to five, what a player and the thread receive does not depend on what the others keep sealed."""

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from forum_bridge.bridge.table_page import game_page
from tests.table import Seats, seats_after

CAST = {"ana": "Keeler", "ben": "Bish", "cy": "Marie", "dee": "Rook", "eli": "Vega"}
PLAYERS = list(CAST)
JOINS = [(player, f"join as {CAST[player]}: cool 0, hard 0, hot 0, sharp 0, weird 0") for player in ("dee", "eli")]
SET_UPS = ["give NAME +1choice", "give NAME +1 forward", "give NAME +1harm", "sheet NAME: highlight hard"]
# Each could betray an effect that is being used, whom a side strikes, or who is waited on.
PROBES = [
    ("post", "WATCHER", "status"),
    ("pm", "WATCHER", "status"),
    ("pm", "WATCHER", "contest vs NAME"),
    ("pm", "WATCHER", "as NAME, pick 1"),
    ("post", "WATCHER", "seize the truck by force vs NAME"),
    ("post", "WATCHER", "help NAME on #9"),
    ("post", "PLAYER", "act under fire"),
    ("post", "PLAYER", "go aggro on Marie"),
    ("post", "PLAYER", "seize by force vs Dremmer, pick 1, 2, 3, 4"),
    ("post", "mc", "give NAME +1choice"),
    ("post", "mc", "give NAME +1 forward"),
    ("post", "mc", "status"),
    ("wait", "", ""),
]
seat_numbers = st.integers(0, 4)
secret = st.fixed_dictionaries(
    {
        "dice": st.tuples(st.integers(1, 6), st.integers(1, 6)),
        "move": st.sampled_from(["contest", "keep hold", "assault", "fight free"]),
        "strikes": seat_numbers,
        "picks": st.permutations("1234").map(", ".join),
        "answers_after": st.integers(0, 6),  # this many sides are in; so perhaps never
    }
)
secrets = st.lists(secret, min_size=5, max_size=5)


def overheard(size, watcher, aims, set_ups, probes, secrets):
    """All that the watcher, the thread and the page show. The watcher never picks, so all are never in."""
    seats, heard = seats_after(*JOINS), []
    players, watcher = PLAYERS[:size], PLAYERS[watcher % size]

    def send(kind, by, text, dice=(3, 3)):
        said = seats.wait(100) if kind == "wait" else getattr(seats, kind)(by, text, *dice)
        heard.append((said.public, said.to(watcher)))

    def dice_of(seat):
        return (3, 3) if players[seat] == watcher else secrets[seat]["dice"]

    for command, seat in set_ups:
        seats.mc(command.replace("NAME", CAST[players[seat % size]]))
    send("post", "ana", "seize the case by force vs Bish", dice_of(0))
    number = seats.game.last_entry
    for count in range(2, size + 1):
        if count > 2:
            enemy = CAST[players[aims[count - 3] % (count - 1)]]
            send("post", players[count - 1], f"seize the case by force vs {enemy}", dice_of(count - 1))
        for seat, player in enumerate(players[:count]):
            own = secrets[seat]
            if player == watcher or count < own["answers_after"]:
                send("pm", "mc", "clocks")  # so that both games take the same number of steps
                continue
            aim = f" vs {CAST[players[own['strikes'] % count]]}" if seat == 1 != own["strikes"] % count else ""
            send("pm", player, f"{own['move']} #{number}{aim}, pick {own['picks']}", own["dice"])
    assert len(seats.game.entries[number].sides) == size
    for (kind, by, text), seat in probes:
        player = players[seat % size]
        by = {"WATCHER": watcher, "PLAYER": player}.get(by, by)
        send(kind, by, text.replace("NAME", CAST[player]).replace("#9", f"#{number}"))
    page = game_page(seats.table.bridge.deps, 1)
    heard.append(([entry.document for entry in page.log], page.view.conflicts, page.view.entries[number]))
    send("pm", "mc", f"reject {number}")
    return heard


@settings(max_examples=20, phases=[Phase.generate])  # shrinking two whole games takes minutes
@given(
    size=st.integers(2, 5),
    watcher=seat_numbers,
    aims=st.lists(seat_numbers, min_size=3, max_size=3),
    set_ups=st.lists(st.tuples(st.sampled_from(SET_UPS), seat_numbers), max_size=4),
    probes=st.lists(st.tuples(st.sampled_from(PROBES), seat_numbers), min_size=1, max_size=5),
    one=secrets,
    two=secrets,
)
def test_nothing_shows_the_others_dice_picks_aims_or_answering(size, watcher, aims, set_ups, probes, one, two):
    public = (size, watcher, aims, set_ups, probes)
    assert overheard(*public, one) == overheard(*public, two)


def test_five_who_have_all_answered_look_like_five_who_have_not():
    silent = {"dice": (1, 1), "move": "contest", "strikes": 0, "picks": "1", "answers_after": 6}
    eager = {"dice": (6, 6), "move": "keep hold", "strikes": 2, "picks": "4, 3, 2, 1", "answers_after": 0}
    set_ups = [(command, seat) for command in SET_UPS for seat in (0, 1)]
    probes = [(probe, seat) for probe in PROBES for seat in (0, 1)]
    public = (5, 2, [1, 0, 2], set_ups, probes)
    assert overheard(*public, [silent] * 5) == overheard(*public, [eager] * 5)


def test_a_late_joiner_and_the_thread_learn_nothing_of_the_result_that_waited():
    def overheard_late(dice, answer):
        seats = Seats()
        seats.post("dee", "join as Rook: cool 0, hard 0, hot 0, sharp 0, weird 0")
        for player in ("ana", "cy"):
            seats.post(player, "seize the case by force vs Bish", *dice)
            seats.pm(player, answer.partition(", ")[2])
        seats.pm("ben", answer, *dice)
        assert seats.waiting == ["mc"]
        steps = [("post", "seize by force vs Marie"), ("pm", "status"), ("pm", "pick 1, 2"), ("post", "status")]
        return [(said.public, said.to("dee")) for said in (getattr(seats, how)("dee", t, 4, 4) for how, t in steps)]

    high = overheard_late((6, 6), "keep hold vs Marie, pick 1, 2, 3, 4")
    assert overheard_late((1, 1), "fight free, pick 4, 3, 2, 1") == high
