"""The rows for running a game: its threads, its MCs and who is in play."""

from collections.abc import Iterator

from forum_bridge.commands import people
from forum_bridge.commands.rows import MC, Control, Found, Row, Table, Words
from forum_bridge.commands.slots import checked_name
from forum_bridge.grammar import Hit
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import names
from forum_bridge.rules.model.refusal import Refusal


def account(words: Words, at: int) -> Iterator[Hit]:
    """Matches the rest of the line, exactly as typed, since an account's name may hold any punctuation."""
    if words.token(at - 1) in ("mc", "to", "nudge", "remind") or words.tokens[at - 2 : at] == ["mc", ":"]:
        end = words.next_of(frozenset("\n"), at)
        typed = words.typed(at, end).removeprefix("@").rstrip(",;.")
        if typed and words.tokens[at] != ":":
            yield Hit(end, names.unquoted(typed), free=True)


def _start_game(found: Found) -> c.StartGame | None:
    if (name := found.get("title")) is None:
        raise Refusal("Give the game a name.", c.StartGame("Our Game", found.get("url")), example=True)
    return None if "://" in name else c.StartGame(checked_name(name), found.get("url"))


def _out(found: Found) -> list[c.Command] | None:
    return None if found.has("everyone") else [c.Out(name) for name in people.listed(found)]


TABLE = Table(
    "the game",
    phrases={"address": "[in thread|, thread] [\\<] {url} [\\>]", "thread": "[<address>|here|this [thread]]"},
    slots=[account],
    rows=(
        Row("((start|begin|create) [new]|new) game ([called|named] [{title}] [<address>]|{url} {title})", _start_game),
        Row("add thread <thread>", c.AddThread()),
        Row("remove thread <thread>", c.RemoveThread()),
        Row("(archive|unarchive =reopen) [thread] <thread>", c.Archive(None)),
        Row("add mc {account}", c.AddMc(""), who=MC),
        Row("remove mc {account}", c.RemoveMc(""), who=MC),
        Row("(nudge|remind) [{pc:name}|{account:name}]", c.Nudge(), loose=False),
        Row("hand {name} [over] to {account}", c.Hand("", ""), who=MC),
        Row("retire {name}", c.Retire(""), who=MC),
        Row(
            '"out" <names>|(take|mark) <knowns> [as] "out"|<knowns> be (out [of (fight|action|it)]|dead)', _out, who=MC
        ),
        Row("<knowns> (die|died|go down|be down|be killed)|kill <knowns>", _out, who=MC, guess=True),
    ),
    examples={
        "start game Rust Valley": "Starts a game in a thread that you started, with you as MC. "
        "In private, add the thread's address.",
        "add thread https://forum.example/t/2": "Plays the game in one more thread, which you must have started.",
        "remove thread https://forum.example/t/2": "Takes a thread out of its game.",
        "archive https://forum.example/t/2": "In private, closes a thread and sends you a copy.",
        "unarchive https://forum.example/t/2": "Reopens an archived thread, with new dice.",
        "nudge Keeler": "Reminds their player now, at most once in 12 hours. "
        "With no name, it reminds whoever is waited on.",
    },
    mc_examples={
        "add mc cy": "Makes another member an MC too.",
        "remove mc cy": "Removes an MC. The last one can't be removed.",
        "hand Bish to dee": "Gives a character to another account, once their conflicts are over.",
        "retire Marie": "Takes a character out of play, and closes their questions.",
        "out Dremmer": "Takes an NPC out of the fight. A new “npc” line brings them back.",
    },
    controls=[
        Control("Nudge", "pc", "nudge {it}", hint="Their reminder is sent now.", rare=True),
        Control("Retire", "pc", "retire {it}", hint="They leave play, and their questions close.", rare=True),
        Control("Out", "npc", "out {it}", hint="They leave the fight. New numbers bring them back."),
    ],
)
