"""What every format must show."""

import io
from datetime import datetime
from zipfile import ZipFile

import pytest

from forum_bridge.archive import files
from forum_bridge.archive.formats import book
from forum_bridge.archive.model import Session
from forum_bridge.bbcode import to_html
from tests.archive.samples import at, played, post, thread, troubled

DAY = 24 * 60


def shown(archive, format):
    files.write(archive, format, out := io.BytesIO())
    if format != "epub":
        return out.getvalue().decode()
    with ZipFile(out) as epub:
        return "".join(epub.read(name).decode() for name in epub.namelist() if name.endswith(".xhtml"))


@pytest.mark.parametrize("format", files.FORMATS)
def test_warnings_are_shown(format):
    assert "3 posts have no date" in shown(thread([post(1)], gaps=["3 posts have no date."]), format)


def contents(archive):
    return [(each.title, [s.post and s.post.id for s in each.sections]) for each in book.chapters(archive)]


def campaign():
    archive = played()
    archive.posts = [post(n, posted_at=at(n * 20 * DAY)) for n in range(1, 5)]
    archive.game.outcomes = []
    return archive


def test_chapters_are_threadmarks_else_sessions_else_months():
    archive = campaign()
    assert contents(archive) == [("March 2025", ["1"]), ("April 2025", ["2", "3"]), ("May 2025", ["4"])]
    archive.game.sessions = [Session(number=1, at=at(0), post_id="2"), Session(number=2, at=at(70 * DAY), post_id=None)]
    assert contents(archive) == [("Opening", ["1"]), ("Session 1", ["2", "3"]), ("Session 2", ["4"])]
    archive.posts[0].threadmark, archive.posts[1].threadmark, archive.posts[2].threadmark = "Salt", " ", "Rust"
    assert contents(archive) == [("Salt", ["1", "2"]), ("Rust", ["3", "4"])]


def test_a_thread_that_starts_in_mid_campaign_opens_with_the_session_under_way():
    archive = campaign()
    archive.game.sessions = [Session(number=n, at=at(day * DAY), post_id=None) for n, day in enumerate((1, 2, 99), 1)]
    assert contents(archive) == [("Session 2", ["1", "2", "3", "4"])]


def test_posts_with_no_date_stay_with_their_neighbours_or_go_by_fifties():
    posts = [post(n, posted_at=None) for n in range(51)]
    assert [each.title for each in book.chapters(thread(posts))] == ["Posts 1 to 50", "Post 51"]
    posts[1].local_time = datetime.fromisoformat("2019-05-03 08:15")
    assert contents(thread(posts[:3])) == [("May 2019", ["0", "1", "2"])]
    assert contents(thread([])) == []


@pytest.mark.parametrize("format", ["html", "epub", "md"])
def test_a_chapter_is_listed_and_headed_and_its_title_stays_text(format):
    text = shown(thread([post(1), post(2, threadmark="The <i>Pump House")]), format)
    assert text.count("The &lt;i&gt;Pump House") >= 2 and "<i>Pump" not in text


@pytest.mark.parametrize("format", ["html", "epub", "md"])
def test_marks_and_notes_are_shown(format):
    text = shown(troubled(), format).replace("<b>", "").replace("</b>", "")
    for words in ("<s>fly away</s> (refused)", "<s>roll 2d6+3</s> (edited after it ran)", "The result stands under"):
        assert words in text
    assert [text.count(note) for note in (book.POST_GONE, book.FROM_OUTSIDE, book.TAG_CHANGED)] == [1, 1, 1]


@pytest.mark.parametrize(
    ("source", "is_story"),
    [
        ("[move]status[/move]", False),
        ("[b][move]pick [i]1[/i][/move][/b],\n\xa0[move]end[/move].", False),
        ("[spoiler=OOC][move]status[/move][/spoiler]", False),
        ("[move]status[/move] No.", True),
        ("[move=fight on]She swings.[/move]", True),
        ("[move]status[/move][img]https://a.example/a.png[/img]", True),
        ("...", True),
    ],
)
def test_a_post_that_is_only_tags_is_no_story(source, is_story):
    assert book.Section(post(1, to_html(source))).is_story == is_story
