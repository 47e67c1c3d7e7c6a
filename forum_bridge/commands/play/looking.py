"""The rows for looking things up, such as `status` and `help`. None of them changes the game."""

from forum_bridge.commands import people
from forum_bridge.commands.play import move_names
from forum_bridge.commands.rows import MC, Found, Row, Table
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names


def _help(found: Found) -> c.Show | None:
    """Shows the manual, unless the topic has a PC's name in it, even a mistyped one: "help Bish" is the move."""
    if not found.has("title"):
        return c.Show("help")
    words, topic = found.words, found.captured("title")[0]
    if words.tokens[topic.start].startswith("#"):  # late help, as in "help #7"
        return None
    is_a_move = any(hit.end == topic.end for hit in move_names.move(words, topic.start))
    hits = ((at, people.name_at(words, at)) for at in range(topic.start, topic.end))
    named = (hit.value if hit else people.near_name(words, at) for at, hit in hits)
    is_for_a_pc = any(name in found.vocabulary.pcs for name in named)
    return None if is_for_a_pc and not is_a_move else c.Show("help", names.unquoted(topic.value))


def _sheet(found: Found) -> c.Command:
    """Shows one sheet, or everyone's if none is named. An NPC has no sheet, so the MC is shown their notes instead."""
    vocabulary, name = found.vocabulary, found.get("name")
    if name is None and "my" in found.words.tokens and found.sheet:
        name = found.sheet.name
    if name is None:
        return c.Show("status", "sheets")
    is_no_pc = vocabulary.character(name) in vocabulary.npcs or names.exact(name, vocabulary.game.notes)
    return c.ShowNpcs(name) if vocabulary.by_mc and is_no_pc else c.Show("sheet", name)


def _who_is_waited_on(found: Found) -> c.Show:
    return c.Show("queue" if found.vocabulary.by_mc else "status")


TABLE = Table(
    "looking things up",
    phrases={"show": "[(show|list|see|view|check) [me] [all]]"},
    rows=(
        Row("<show> status [[of|for] {known}] [?]", c.Show("status")),
        Row("(what|how) [much|many] [be] (harm|hold|health|hp|status) [do i have] [left] [?]", c.Show("status")),
        Row("(who be [we|you] waiting (for|on)|whose turn [be it]|what be (waiting|pending)) [?]", _who_is_waited_on),
        Row("<show> ([{known:name} 's] sheet|sheet [of|for] {name}) [?]", _sheet),
        Row("(what be|how much) (stat|gear|weapon|xp|barter) [do i have] [?]", _sheet),
        Row(
            '(<show> "moves"|(what|which) "moves" (be there|be available|do i have|can i (use|make))) [?]',
            c.Show("moves"),
        ),
        Row('("help" [[on|with|about] {title}]|"commands") [?]', _help, loose=False),
        Row(
            "((how do [i|you]|what (do|be)) {move} [work|do]|(explain|rules for) {move}) [?]",
            lambda found: c.Show("help", found.get("move").name),
        ),
        Row("<show> queue [?]", c.Show("queue"), who=MC),
    ),
    examples={
        "status": "Shows Harm, hold, effects and who is being waited on.",
        "sheet Keeler": "Shows all of one sheet. Alone, it shows everyone's stats and gear.",
        "moves": "Lists the game's moves.",
        "help go aggro": "Explains a move or a command.",
    },
    mc_examples={"queue": "Lists in private all that waits, oldest first, each with the line to send back."},
)
