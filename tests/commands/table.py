"""The game that the command tests are read in. Its names are chosen to be mistaken for each other."""

from functools import cache

from forum_bridge.rules.model.state import Game
from tests.commands.playing import Table

SHEET = "cool +1, hard +2, hot 0, sharp +1, weird -1, shotgun 3-harm, knife 2-harm"
PCS = {
    "Keeler": "ana",
    "Bish": "ben",
    "Marie": "cy",
    "Dan": "d1",
    "Daniel": "d2",
    "Doc Holiday": "d3",
    "Maestro D'": "d4",
}
NPCS = ("Dremmer", "Raiders", "Dog Head", "Unit 7")


@cache
def quiet():
    table = Table(Game()).send("start game Rust Valley", "mc")
    for name, account in PCS.items():
        table = table.send(f'join as "{name}": {SHEET}', account)
    for name in NPCS:
        table = table.send(f'npc "{name}": 2-harm, 1-armor', "mc")
    return table


@cache
def busy():
    """Keeler has picks to make, hold, a move of her own and an effect. The MC has a clock, a condition and a pool."""
    table = quiet()
    for by, text in (
        ("mc", "clock Winter 1/6; condition afraid: -2 on weird; pool team 2; give Keeler +1 ongoing (blessed)"),
        ("ana", "new move Low Blow: When you fight dirty, you inflict +1harm."),
        ("ana", "mark xp +5; sheet: add rope"),
        ("ana", "keep an eye out"),
        ("ana", "seize by force vs Dremmer"),
        ("ben", "single combat vs Marie"),
    ):
        table = table.send(text, by, confirmed=True)
    return table
