"""The kinds of forum whose saved pages can be read. The first that finds posts on a page reads it."""

from forum_bridge.archive.saved.kinds import discourse, invision, misago, mybb, phpbb, vbulletin, xenforo

KINDS = (
    xenforo.KIND,
    vbulletin.VERSION_5,
    vbulletin.VERSION_4,
    vbulletin.VERSION_3,
    invision.KIND,
    # A saved application still holds the plain view of whichever topic was opened first.
    discourse.APPLICATION,
    discourse.PLAIN,
    mybb.KIND,
    misago.KIND,
    phpbb.KIND,
)
