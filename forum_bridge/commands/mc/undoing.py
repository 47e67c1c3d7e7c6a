"""The rows for taking back a change, and for the MC's history."""

from forum_bridge.commands.mc.entries import which
from forum_bridge.commands.rows import MC, Control, Found, Row, Table
from forum_bridge.rules.model.commands import Show, Undo
from forum_bridge.rules.model.events import Change


def _undo_change(found: Found) -> Undo:
    later = (each for each in found.captures if each.name in ("entry", "change"))
    together = tuple(Change(each.value) if each.name == "change" else each.value for each in later)
    return Undo(Change(found.get("amount")), together)


TABLE = Table(
    "undo",
    phrases={"undo": "undo|revert|retcon|reverse|take back|roll back"},
    rows=[
        Row(
            "<undo> <which>",
            lambda found: Undo(which(found)),
            example="undo 7",
            does="For the MC: takes back all that an entry did. With “last” or a name, it is the latest thing that "
            "happened, to the game or to them.",
            controls=[Control("Undo", "log", "undo {it}", hint="All that it did is taken back. Later lines stand.")],
        ),
        Row("(<undo>|cancel|scrap) (that|it)|take that back", lambda found: Undo("last"), guess=True),
        Row(
            "undo|(undo|revert|take back) [last|latest] change",
            lambda found: Undo(None),
            example="undo",
            does="Takes back your own latest change, such as to a sheet, if nothing depends on "
            "it. It can't undo a move.",
        ),
        Row(
            "(undo|revert|take back) ((change|[change] c) {amount}|change {entry:amount})"
            " [with ([and] ({entry}|c {amount:change}))+]",
            _undo_change,
            who=MC,
            example="undo c12",
            does="Takes back any change, such as a join, a payment, an NPC, a clock, a pasted move or a setting.",
        ),
        Row(
            "[show] history [[of|for] {name:about}]",
            lambda found: Show("history", found.get("about")),
            who=MC,
            example="history Keeler",
            does="Lists the latest 20 entries and changes, of the game or of one character, with their numbers.",
        ),
    ],
)
