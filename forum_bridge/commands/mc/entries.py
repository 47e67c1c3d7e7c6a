"""The rows for the MC's rulings: approving, correcting and undoing an entry, and calling for a move."""

from dataclasses import replace

from forum_bridge.commands import people
from forum_bridge.commands.play import moves
from forum_bridge.commands.play.move_names import MoveName
from forum_bridge.commands.rows import MC, Control, Found, NoReading, Row, Table, in_range
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.events import Change
from forum_bridge.rules.model.refusal import Refusal

_PHRASES = {
    "which": "[entry|number|roll|move|conflict|result] ({entry:which}|{amount:which})"
    "|[that] (last|latest) [roll|move|entry|one|result] =which:last"
    "|{name:which} ['s [last] (move|roll|result)]",
    "assent": "look (good|fine|right)|lgtm|fine|good|great|yes|yep|yeah",
    "approve": "[[that 's] <assent>] [go ahead and] (approve|approved|accept)",
    "suffered": "{amount:suffers} [harm]|(no harm|nothing|none) =suffers:0|{signed:change} [harm]"
    "|{amount:more} [harm] more [harm]|{amount:less} [harm] less [harm]",
    "adjustment": "{name:target} [should] [only] [suffer|take|get|heal] [only] <suffered> [instead]"
    "|<suffered> (for|to) {name:target} [instead]"
    "|(reduce|lower) {name:target} 's harm (by {amount:less}|to {amount:suffers})"
    "|(raise|increase) {name:target} 's harm (by {amount:more}|to {amount:suffers})",
    "adjustments": "<adjustment> ([and] <adjustment>)*",
    "asks": "[go ahead and] [(can|could) you|you] [need [to]|must|have to|should|time to|let 's have you]"
    " [give me|gimme|roll me]",
    "called": "<move> [roll]|<sum> <clause>*",
}


def _adjust(found: Found) -> c.Adjust:
    """Pairs each character with their number, which is a new total ("suffers 2") or a change ("1 less")."""
    amounts: dict[str, int] = {}
    changes: dict[str, int] = {}
    targets = found.all("target")
    if len(set(targets)) < len(targets):
        raise NoReading
    for target, (name, value, *_) in zip(targets, found.captured("suffers", "change", "more", "less"), strict=True):
        if name == "suffers":
            amounts[target] = in_range(value, "Harm")
        else:
            changes[target] = in_range(-value if name == "less" else value, "A change of harm", -99)
    return c.Adjust(found.get("which"), tuple(amounts.items()), tuple(changes.items()))


def _adjust_each(found: Found) -> c.Adjust | None:
    """Reads "adjust 7: 1 harm each", which gives every side of a conflict the same harm."""
    entry = found.vocabulary.game.entries.get(found.get("which"))
    if not (entry and entry.is_conflict):
        return None
    return c.Adjust(entry.number, tuple((side.character, found.number("suffers", "Harm")) for side in entry.sides))


def _redo(found: Found) -> c.Redo:
    if not found.has("move", "stated"):
        return c.Redo(found.get("which"))
    entry, maker = found.get("which"), found.get("maker")
    try:
        return c.Redo(entry, replace(_called_move(found, maker), who=maker))
    except Refusal as refusal:
        refusal.map_lines(lambda act: c.Redo(entry, replace(act, who=maker)) if isinstance(act, c.Act) else None)
        raise


def _called_move(found: Found, character: str | None) -> c.Act:
    """The move or the plain roll of a stat that the phrase <called> matched, as this character would make it."""
    named = found.get("move")
    if named is None:
        plain = found.vocabulary.rulebook.get(f"roll +{found.get('stated')}")
        if not (plain and found.has("roll", "dice")):
            raise NoReading
        named = MoveName(plain.name, plain)
    return moves.act(found, found.vocabulary.sheet(character) if character else None, named)


def _call(found: Found) -> c.Call | None:
    called = people.listed(found)
    if not found.has("call") and any(map(found.vocabulary.is_own, called)) and not found.has("everyone"):
        return None  # an MC who names their own character is making the move
    try:
        act = _called_move(found, called[0] if len(called) == 1 else None)
    except Refusal as refusal:
        refusal.map_lines(lambda act: c.Call(called, _as_called(act)) if isinstance(act, c.Act) else None)
        raise
    if act.enemy in called or act.ally in called:
        return None
    # In the thread, a purpose can be dropped with no question, since the player reads it in the MC's post.
    if _as_called(act) != (replace(act, purpose="") if found.vocabulary.in_thread else act):
        cause = "A call names the move and its roll, and the rest is the player's to say."
        raise Refusal(cause, c.Call(called, _as_called(act)))
    return c.Call(called, _as_called(act))


def _as_called(act: c.Act) -> c.Act:
    """The parts of a move that the MC may call for. Picks and the rest are the player's choice."""
    return c.Act(
        act.move,
        enemy=act.enemy,
        ally=act.ally,
        weapon=None if act.rating else act.weapon,
        prize=act.prize,
        modifiers=act.modifiers,
        stat=act.stat,
        edges=act.edges,
    )


def _undo_change(found: Found) -> c.Undo:
    later = found.captured("entry", "change")
    together = tuple(Change(each.value) if each.name == "change" else each.value for each in later)
    return c.Undo(Change(found.get("amount")), together)


TABLE = Table(
    "rulings",
    who=MC,
    phrases=_PHRASES,
    rows=(
        Row("<approve> [<which>|it|that|(all|everything) =everything]|{entry:which} approved", c.Approve()),
        Row("<assent>|[<assent>] (go ahead|post it)", c.Approve(), guess=True, loose=False),
        Row("adjust [<which>] [so [that]] <adjustments>", _adjust),
        Row("(change|correct) <which> [so [that]] <adjustments>", _adjust),
        Row("<approve> [<which>] (but|except) <adjustments>", _adjust),
        Row("adjust <which> {amount:suffers} [harm] each", _adjust_each),
        Row(
            "(but|except|make it) <adjustments>|{known:target} (only|should) [only] <suffer> <suffered>",
            _adjust,
            guess=True,
        ),
        Row("(reject|rejected|deny|veto) [<which>] [: {rest:reason}]", c.Reject()),
        Row("(throw|toss) (<which>|[that|this] (conflict|result)) out|(throw|toss) out <which>", c.Reject()),
        Row("(throw|toss|scrap|cancel) [that] [<which>|conflict] [out]", c.Reject(), guess=True),
        Row("(redo|rework) <which> [: [as {name:maker}] <called>]", _redo),
        Row("enemy [[for|of|in] <which>] [be|was|vs] {name}", c.NameEnemy(None, "")),
        Row("redo <which> <enemy> [instead]", lambda found: c.NameEnemy(found.get("which"), found.get("enemy"))),
        Row("(call [on|for|upon]|ask|tell|have) =call <names> [to|for] <called>", _call),
        Row("<pcs> <asks> <called> [?]", _call),
        Row("[give me|call for] <move> [roll] [from|for] <pcs>", _call, guess=True),
        Row("end [of] (battle|combat)|(battle|combat) ([be] over|end)", c.EndBattle()),
    ),
    mc_examples={
        "approve 7": "Posts the result that you were shown. “approve all” posts every one.",
        "adjust 7: Bish suffers 1": "Approves with that change, or corrects a posted result.",
        "reject 7: they are a mile apart": "Throws out a waiting result or an unfinished move.",
        "redo 7: go aggro vs Rolf": "Works a move again with the same dice and today's numbers: as it was made, or as "
        "the move given.",
        "enemy 7: Dremmer": "Names the enemy of a move that had none, or the wrong one. The dice stand.",
        "call Keeler: act under fire": "Asks a player for a move, with a line to copy. "
        "The game waits until they make any move.",
        "end battle": "Clears hold, watches, offers and battle effects.",
    },
    controls=[
        Control("Adjust", "log", "adjust {it}: <Who: {harmed}> suffers <Harm in all: {0..12}>"),
        Control("Call for a roll", "pc", "call {it}: <Move: {move}> <Enemy: |vs {anyone}>"),
        Control("End battle", "table", "end battle", hint="Hold, watches, offers and battle effects end."),
    ],
)
UNDOING = Table(
    "undo",
    phrases={"undo": "undo|revert|retcon|reverse|take back|roll back"},
    rows=(
        Row("<undo> <which>", c.Undo(None)),
        Row("(<undo>|cancel|scrap) (that|it)|take that back", c.Undo("last"), guess=True),
        Row("undo|(undo|revert|take back) [last|latest] change", c.Undo(None)),
        Row(
            "(undo|revert|take back) ((change|[change] c) {amount}|change {entry:amount})"
            " [with ([and] ({entry}|c {amount:change}))+]",
            _undo_change,
            who=MC,
        ),
        Row("[show] history [[of|for] {name:topic}]", c.Show("history"), who=MC),
    ),
    examples={
        "undo 7": "For the MC: takes back all that an entry did. "
        "With “last” or a name, it is the latest thing that happened, to the game or to them.",
        "undo": "Takes back your own latest change, such as to a sheet, if nothing depends on it. "
        "It can't undo a move.",
    },
    mc_examples={
        "undo c12": "Takes back any change, such as a join, a payment, an NPC, a clock, a pasted move or a setting.",
        "history Keeler": "Lists the latest 20 entries and changes, of the game or of one character, with their "
        "numbers.",
    },
    controls=[Control("Undo", "log", "undo {it}", hint="All that it did is taken back. Later lines stand.")],
)
