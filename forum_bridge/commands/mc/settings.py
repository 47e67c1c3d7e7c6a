"""The rows for a game's settings, and for the rule changes that suit other Powered by the Apocalypse games."""

import re

from forum_bridge.commands.people import SMALL_WORDS
from forum_bridge.commands.rows import MC, Found, Row, Table
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model.refusal import Refusal

_CANT_BE_STATS = SMALL_WORDS - {"a", "i"} | {"xp", "ap", "hold", "gang", "forward", "ongoing", "choice"}
_MOST_DAYS = 365


def _remind(found: Found) -> c.Set:
    if found.has("days"):
        return c.Set("remind", 24 * found.number("amount", "The wait, in days,", 1, _MOST_DAYS))
    return c.Set("remind", found.number("amount", "The wait, in hours,", 1, 24 * _MOST_DAYS))


def _stats(found: Found) -> c.SetRule | None:
    """Names the game's stats. A list with numbers, like "set stats: cool +1", is about a sheet, so is not read here."""
    if any(map(str.isdigit, text := found.get("rest").lower())):
        return None
    stats = [word for word in re.findall(r"[^\s,;/&.•]+", text) if word != "and"]
    if taken := next((word for word in stats if word in _CANT_BE_STATS), None):
        raise Refusal(f"“{taken}” can't be a stat: commands give it another meaning.")
    return c.SetRule("stats", ", ".join(stats))


TABLE = Table(
    "set",
    who=MC,
    phrases={
        "off": "off|none|never|no",
        "built_in": "(built in|default|standard|basic)",
        "set": "[set|turn|switch]",
        "turn_off": "(turn|switch) off|disable",
        "xp": "xp|experience",
    },
    rows=(
        Row(
            "<set> approval [to] (conflict =value:conflicts|all =value:all|<off>)|<turn_off> approval",
            c.Set("approval", "off"),
        ),
        Row("<set> hx [to] ((auto|automatic|on) =value:auto|manual|<off>)", c.Set("hx", "manual")),
        Row(
            "<set> (remind|reminder) [to|after] ({amount} [h|hr|hrs|hour|(d|day) =days]|<off>)|<turn_off> reminder",
            _remind,
        ),
        Row(
            'set (start =setting:"start harm"|comeback =setting:"comeback harm") harm [to] {amount}',
            lambda found: c.Set(found.get("setting"), found.number("amount", "Harm", 1)),
        ),
        Row('set "replies" [to] (<address>|<off>)', lambda found: c.Set("replies", found.get("url"))),
        Row("<set> [table] page [to] (on =value:on|new =value:new|<off>)|<turn_off> [table] page", c.Set("page", None)),
        Row('((set|use|change) "stats" [to|as]|"stats" be) {rest}', _stats),
        Row(
            '(set|use) ("moves" [to] ([only] [our] (own|custom) [only]|(all|<built_in>) =value:all)'
            '|[only] [our] (own|custom) "moves" [only]|<built_in> "moves" =value:all)'
            '|(hide|<turn_off>) <built_in> "moves"',
            c.SetRule("moves", "own"),
        ),
        Row(
            '(set|turn) <xp> [to] ([on|for] (miss|fail|failure) =value:"on miss"'
            '|[on|for|from] highlight =value:"on highlights"|<off>)|<turn_off> <xp>',
            c.SetRule("xp", "off"),
        ),
        Row(
            "(set (improve|improvement|advance) [cost] [at|to|every]|improvement cost) {amount} [<xp>]",
            lambda found: c.SetRule("improve at", str(found.number("amount", "The cost", 1))),
        ),
        Row(
            "(set|turn|switch) (harm [to] [back] (on =value:on|<off>)|on =value:on harm)|<turn_off> harm",
            c.SetRule("harm", "off"),
        ),
    ),
    mc_examples={
        "set approval all": "Which results wait for your approval: conflicts (the default), all, or off.",
        "set hx manual": "Whether harm and healing between PCs move Hx: auto or manual.",
        "set remind 24h": "How long the game waits for someone before reminding them, or off. The default is 48h.",
        "set start harm 8": "The Harm of characters who join from now on. The default is 6.",
        "set comeback harm 2": "The Harm that an untenable character comes back with. The default is 1.",
        "set replies https://forum.example/t/2": "Sends the referee's replies to an out-of-character thread. "
        "“set replies off” ends that.",
        "set page off": "The table page: on, off, or new for a new address.",
        "set stats nerve, wits, heart": "Names another game's stats.",
        "set moves own": "Which moves the game has: only those that the table has pasted (own), or the built-in ones "
        "too (all).",
        "set xp on miss": "What marks xp: on highlights, on miss, or off.",
        "set improve at 7": "What an improvement costs in xp.",
        "set harm off": "Whether the game has harm at all: on or off.",
    },
)
