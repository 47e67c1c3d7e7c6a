from hypothesis import given

from forum_bridge.forums.none.dialect import KEPT, read
from forum_bridge.markup import Bold, Copy, Link, Mention
from forum_bridge.replies.service import reference
from tests.bbcode.strategies import seeded
from tests.markup.test_dialect import documents


def test_a_reply_is_read_back_as_it_was_written():
    document = [
        [Bold("#7 [b]Keeler"), " & ", Mention("3", "a[/user]"), " · ", Link("post", "/play/1/#post-2")],
        [],
        ["Not a line to copy: [move]end[/move] &#91;move&#93;end&#91;/move&#93;. This is: ", Copy("pick a & b")],
    ]
    assert read(KEPT.render(document, "move")) == document


def test_a_reply_is_read_back_without_its_small_print():
    document = [[Bold("#7 Keeler"), " · [size=1]roll[/size]"], ["Dice 3 + 4."]]
    posted = KEPT.render(reference.stamped(reference.linked(document, "/play/1/#post-2"), "k4tqabc"), "move")
    assert (reference.find(posted), read(posted)) == (["k4tqabc"], document)


@seeded
@given(documents)
def test_no_text_turns_into_markup_and_no_markup_into_text(document):
    def marked(lines):
        return [type(part) for line in lines for part in line if not isinstance(part, str)]

    assert marked(read(KEPT.render(document, "move"))) == marked(document)
