import pytest

from forum_bridge import lenient_toml
from forum_bridge.archive.move_tags import only_tags
from forum_bridge.invisible import INVISIBLE, visible


def test_spaces_line_breaks_and_letters_stay():
    assert visible(f"Zoë{INVISIBLE}\t\xa0\r\n李") == "Zoë\t\xa0\r\n李"


@pytest.mark.parametrize("hidden", "\xad\u200b\u200e\u202a\u2060\u2066\ufeff")
def test_readers_ignore_the_same_characters(hidden):
    assert lenient_toml.loads(f"{hidden}harm{hidden} = 3") == {"harm": 3}
    assert only_tags(f'<span class="move">status</span>{hidden}')
