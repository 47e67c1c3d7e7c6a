import pytest

from forum_bridge.bridge import tags
from forum_bridge.forums.none.dialect import DIALECT, as_post, as_typed


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize(
    ("typed", "commands"),
    [
        ("note Rolf: reads [love] letters under [Moves]", None),
        ("say [quote]here &#91; & there [/move]", None),
        ("Keeler runs. [move]act under fire[/move]", None),
        ("[MOVE]status[/MOVE] [move]say [b]here[/move]", ["status", "say [b]here"]),
    ],
)
def test_what_is_typed_reaches_the_referee_whole_and_is_shown_as_typed(typed, commands, private):
    post = as_post(typed, "move", private)
    found, dead = tags.find(post, "move", DIALECT.syntax, "all" if private else "none")
    assert ([each.text for each in found], dead) == (commands or [typed], ())
    assert as_typed(post, "move") == "\n".join(commands or [typed])
