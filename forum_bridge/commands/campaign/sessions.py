"""The grammar for starting and ending a session, and for answering "who knows you better?" at its end.

`grammar/templates.py` explains the notation of the rows, and `commands/rows.py` that of the buttons.
"""

from forum_bridge.commands.rows import MC, Control, Found, Row, Table
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

MOST_SESSIONS = 9999


def _start(found: Found) -> c.StartSession:
    return c.StartSession(found.number("number", "A session's number", 1, MOST_SESSIONS))


def _end(found: Found) -> c.EndSession:
    session = found.vocabulary.game.session
    number = session.number + 1 if session.stage == "over" else session.number
    if found.get("number") not in (None, number):
        raise Refusal(f"By my count this is session {number}. “start session” with a number sets it.", c.EndSession())
    return c.EndSession()


def _knows_better(found: Found) -> c.KnowsBetter | None:
    """Answers "who knows you better?"."""
    session, other = found.vocabulary.game.session, found.get("other")
    is_a_guess, has_picks_to_make = found.words.loose, bool(found.vocabulary.menus)
    # At other times only a plain "pick Bish" is read this way, so that the reply can say that no session is ending.
    if session.stage != "ending" and (is_a_guess or has_picks_to_make or not found.has("pick")):
        return None
    if is_a_guess and not (found.has("pick", "own") or "me" in found.words.tokens):
        return None  # "I know Marie better" is the wrong way round
    if found.get("entry", session.entry) != session.entry or (not found.has("pick") and found.vocabulary.is_own(other)):
        return None
    return c.KnowsBetter(other, -1 if other and found.has("less") else 1)


TABLE = Table(
    "sessions",
    phrases={
        "session": "session [{amount:number}|{entry:number}]",
        "someone": "{pc:other}|nobody|no one|noone|none|pass",
        "better": "+1 [hx]|(-1 [hx]|less [well]|worse) =less|better [now]",
    },
    rows=(
        Row("((start|begin) [new|next]|new) <session>|<session> (start|begin)", _start, who=MC),
        Row("(end [of]|close|finish|wrap up) <session>|<session> ([be] over|end)", _end, who=MC),
        Row("<pick> [{entry}] <someone> [<better>]", _knows_better, untagged=True),
        Row("<someone> [know (me|{own}) <better>|<better>]|(+1|-1 =less) {pc:other}", _knows_better),
        Row("{pc:other} [take|get] (+1|-1 =less) [hx] with (me|{own})", _knows_better),
    ),
    examples={
        "pick Bish": "At a session's end, raises Bish's Hx with you. There are also “pick Bish -1” and “pick nobody”."
    },
    mc_examples={
        "start session": "Posts the session's number, and everyone's highlights, xp and barter. "
        "“start session 12” sets the number.",
        "end session": "Ends the battle, and asks each player which PC knows theirs better.",
    },
    controls=[
        Control("Start session", "no session", "start session"),
        Control(
            "End session",
            "session",
            "end session",
            hint="The battle ends, and each player is asked who knows them better.",
        ),
    ],
)
