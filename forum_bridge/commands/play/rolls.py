"""The row for a roll that starts with its dice or its stat. If its label names a move, the roll is that move."""

from forum_bridge.commands.play import move_names, purposes, sums
from forum_bridge.commands.play.move_names import MoveName
from forum_bridge.commands.play.moves import make_a_move
from forum_bridge.commands.rows import Found, Row, Table, only
from forum_bridge.grammar.tokens import BREAKS
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal

# The only captures that make sense on a roll that is not a move.
_OF_PLAIN_DICE = frozenset(("row", "as", "subject", "third_person", "roll", "dice", "term", "reason", "edge"))
_LEAD_TO_A_MOVE = frozenset(("i", "roll", "rolls", "rolling", "try", "tries", "trying", "to", "for", "move", "+", "'s"))


def _roll(found: Found) -> c.Command | list[c.Command] | None:
    if not found.has("dice", "roll"):
        return None
    if found.has("dice", "stated") and (in_label := _move_in_label(found)):
        named, is_only_mentioned = in_label
        made = make_a_move(found, named)
        if is_only_mentioned and isinstance(made, c.Act):
            plain = _without_a_move(found)
            others = [plain] if isinstance(plain, c.Act | c.RollDice) else []
            raise Refusal(f"Is that roll the move {named.name}?", made, *others)
        return made
    return _without_a_move(found)


def _without_a_move(found: Found) -> c.Command | list[c.Command] | None:
    reasons = (why.lower() for why in found.all("reason"))
    stats = [*found.all("stated"), *(why for why in reasons if why in found.vocabulary.stats)]
    if stats and (move := found.vocabulary.rulebook.get(f"roll +{only(stats)}")):
        return make_a_move(found, MoveName(move.name, move))
    others = {each.name for each in found.captures} - _OF_PLAIN_DICE - {*purposes.CAPTURES}
    if others or not 1 <= len(found.all("dice")) <= 1 + found.words.tokens.count("+"):
        return None  # it has a move's clauses, or its dice are not added together: "2d6 1d4" may be two rolls
    throws = tuple(sums.throws(found))
    modifiers = sums.checked(sums.read(found, for_a_move=False).modifiers)
    purpose, edges = purposes.purpose_of(found), sums.edges(found)
    return c.RollDice(throws, modifiers=modifiers, edges=edges, purpose=purpose)


def _move_in_label(found: Found) -> tuple[MoveName, bool] | None:
    """The move that a label or purpose names, and if it is only mentioned, as in "harm from acting under fire"."""
    meant: list[tuple[MoveName, bool]] = []
    if found.all("dice") in ([], [sums.MOVE_DICE]):
        for capture in found.captured(*purposes.UNQUOTED):
            is_one_word = capture.end - capture.start == 1
            for at, named in move_names.moves_in(found.words, capture.start, capture.end):
                if is_one_word or not named.is_short_alias:  # the alias in "cat food" is no move
                    meant.append((named, not _leads_to_a_move(found, capture.start, at)))
    return meant[0] if only([named.name for named, _ in meant]) else None


def _leads_to_a_move(found: Found, start: int, end: int) -> bool:
    """Whether the words before a move's name only introduce it, as "Keeler rolls cool to" does."""
    tokens = found.words.tokens
    start = next((at + 1 for at in range(end - 1, start - 1, -1) if tokens[at] in BREAKS), start)
    own_name = names.words_of(found.sheet.name) if found.sheet else ()
    return _LEAD_TO_A_MOVE.union(own_name, found.vocabulary.stats).issuperset(tokens[start:end])


TABLE = Table(
    "moves",
    rows=(Row("[{label} :] <sum> <clause>*", _roll),),
    examples={"roll 2d6+1 # the gate": "Rolls plain dice, or with “roll +STAT” a stat."},
)
