"""The rows that name a person, and not a character: nudging someone, and removing an MC."""

from forum_bridge.commands.rows import MC, Row, Table
from forum_bridge.rules.model.commands import Nudge, RemoveMc

TABLE = Table(
    "table",
    rows=[
        Row(
            "(nudge|remind) [{pc:person}|{title:person}]",
            lambda found: Nudge(found.get("person", "").removeprefix("@") or None),
            example="nudge Keeler",
            does="Sends their reminder now, at most once in 12 hours. With no name, it is for whoever is waited on",
        ),
        Row(
            "remove mc {title:account}",
            lambda found: RemoveMc(found.get("account").removeprefix("@")),
            who=MC,
            example="remove mc cy",
            does="Ends their time as an MC. The last MC stays",
        ),
    ],
)
