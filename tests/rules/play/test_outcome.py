from forum_bridge.rules.model.moves import Move
from forum_bridge.rules.model.state import Side
from forum_bridge.rules.play import outcome


def test_a_moves_text_carries_only_the_names_that_it_mentions():
    side = Side("Keeler", Move("defend", "hard"), enemy="Bish", ally="Marie")
    assert outcome.narrated("{enemy} is driven back.", side).people == {"enemy": "Bish"}
