"""The game that the command tests are read in."""

from forum_bridge.bridge import Rulebooks
from forum_bridge.commands import Vocabulary, write

RULEBOOK = Rulebooks().common
PCS = ("Keeler", "Bish", "Marie", "Dan", "Daniel", "Doc Holiday", "Maestro D'")
NPCS = ("Dremmer", "Raiders", "Dog Head", "Unit 7")
GAME = Vocabulary(RULEBOOK, PCS, NPCS)


def asked(*lists):
    """The same game, with these lists of options waiting on the writer."""
    return Vocabulary(RULEBOOK, PCS, NPCS, lists)


def offered(refusal):
    return refusal.line if refusal.line is None or isinstance(refusal.line, str) else write(refusal.line)
