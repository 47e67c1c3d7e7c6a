"""The kinds of forum whose saved pages can be read. A page is of the first kind that finds posts in it."""

from forum_bridge.archive.saved.kinds import discourse, invision, misago, mybb, phpbb, vbulletin, xenforo

KINDS = (
    xenforo.KIND,
    vbulletin.VERSION_5,
    vbulletin.VERSION_4,
    vbulletin.VERSION_3,
    invision.KIND,
    # A saved Discourse application also has the plain view of the first topic that was opened, so try it before that.
    discourse.APPLICATION,
    discourse.PLAIN,
    mybb.KIND,
    misago.KIND,
    phpbb.KIND,
)
