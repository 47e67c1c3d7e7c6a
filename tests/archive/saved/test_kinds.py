"""Each kind of forum's page gives the same thread. Every fixture here is page 2 of 3, with the same two posts."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from forum_bridge.archive import files
from forum_bridge.archive.formats import book
from forum_bridge.archive.saved import thread

PAGES = Path(__file__).parents[3] / "fixtures" / "pages"
NOW = datetime(2025, 1, 1, tzinfo=UTC)
# The addresses of the thread, and of its post 3.
ADDRESSES = {
    "discourse": ("t/the-salt-road/12", "t/the-salt-road/12/3"),
    "discourse-application": ("t/the-salt-road/12", "t/the-salt-road/12/3"),
    "invision": ("topic/12-the-salt-road/", "topic/12-the-salt-road/#findComment-3"),
    "misago": ("t/the-salt-road/12/", "t/the-salt-road/12/post/3/"),
    "mybb": ("showthread.php?tid=12", "showthread.php?pid=3#pid3"),
    "phpbb": ("viewtopic.php?t=12", "viewtopic.php?p=3#p3"),
    "phpbb-subsilver": ("viewtopic.php?t=12", "viewtopic.php?p=3#p3"),
    "vbulletin3": ("showthread.php?t=12", "showthread.php?p=3#post3"),
    "vbulletin4": ("showthread.php?12-The-Salt-Road", "showthread.php?p=3#post3"),
    "vbulletin5": ("forum/games/12-the-salt-road", "forum/games/12-the-salt-road?p=3#post3"),
}
MORE_COMMENTS = '<div class="js-comments__header"><div class="js-comments__pagination">1 to 25 of 40</div></div>'
PAGED = [name for name in ADDRESSES if not name.startswith("discourse")]


def read(name):
    return thread.read([PAGES / f"{name}.html"], NOW)


def read_changed(tmp_path, name, *changes, **options):
    text = (PAGES / f"{name}.html").read_text(encoding="utf-8")
    for old, new in changes:
        text, count = re.subn(old, new, text)
        assert count, old
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    return thread.read([tmp_path / "page.html"], NOW, **options)


@pytest.mark.parametrize("name", ADDRESSES)
def test_the_title_posts_authors_and_times_are_found(name):
    archive = read(name)
    assert archive.title == "The Salt Road"
    assert [(post.id, post.author, f"{post.posted_at or post.local_time:%F %R}") for post in archive.posts] == [
        ("3", "Zoë", "2019-05-03 20:15"),
        ("4", "mc", "2019-05-14 09:00"),
    ]
    assert [archive.url, archive.posts[0].url] == [f"https://wastes.example/{end}" for end in ADDRESSES[name]]


@pytest.mark.parametrize("name", ADDRESSES)
def test_a_post_keeps_its_markup_and_nothing_of_the_forums(name):
    first, second = read(name).posts
    assert "<blockquote><cite>ben</cite><blockquote><cite>mc</cite>Smoke.</blockquote>Run.</blockquote>" in first.html
    assert "<details><summary>Spoiler</summary>Dig.</details>" in first.html
    assert "<pre><code>a &lt; b\n  c</code></pre>" in first.html
    assert re.findall(r'src="(.*?)"', first.html) == ["https://pics.example/car.png"]
    text = " ".join(first.text.split()).removesuffix(" map.pdf")
    assert text == "Keeler’s café burns. :) ben mc Smoke. Run. Spoiler Dig. a < b c car"
    assert (first.edited, second.edited, second.text) == (name != "discourse", False, "Dawn comes.")


@pytest.mark.parametrize("name", PAGED)
def test_a_page_knows_its_place(name):
    assert read(name).gaps == ["Page 1 of 3 was not saved.", "Page 3 of 3 was not saved."]


def test_a_page_that_only_links_to_the_next_names_no_last_page():
    assert read("discourse").gaps == ["Page 1 was not saved.", "Page 3 and any later pages were not saved."]


def test_an_attachment_is_linked_without_the_readers_session():
    assert '<a href="https://wastes.example/download/file.php?id=5">map.pdf</a>' in read("phpbb").posts[0].html


@pytest.mark.parametrize(
    ("name", "changes", "warning"),
    [
        ("discourse-application", [], "Posts are missing: the forum counts 6, and what was saved holds 2."),
        ("discourse-application", [("timeline-replies", "x")], "Posts may be missing: some were folded away"),
        ("phpbb", [("<ul>.*</ul>", "")], "the forum counts 6, and what was saved holds 2."),
        ("misago", [("2 of 3", "1 of 1")], "the forum counts 6, and what was saved holds 2."),
        ("vbulletin4", [("username", "x")], "No author was found for 2 posts (1, 2)."),
        ("vbulletin4", [("05-14-2019", "Yesterday")], "No full date was found for post 2."),
        ("vbulletin4", [("post_message_4", "x")], "none was found for the forum's post 4"),
        ("vbulletin3", [('id="post4"', "")], "page.html has text that looks like a post"),
        ("vbulletin5", [("</li></ul>", f"{MORE_COMMENTS}</li></ul>")], "Comments under posts"),
        ("mybb", [("(?s) comes.*", "")], "Page 2 (page.html) is cut off at post 4"),
    ],
)
def test_what_is_lacking_is_warned_of(tmp_path, name, changes, warning):
    assert warning in " ".join(read_changed(tmp_path, name, *changes).gaps)


def test_saves_from_different_places_in_a_scrolling_topic_make_a_whole(tmp_path):
    text = (PAGES / "discourse-application.html").read_text(encoding="utf-8")
    for first in (5, 1, 3):
        moved = re.sub(r'"post_([34])"', lambda found, first=first: f'"post_{int(found[1]) - 3 + first}"', text)
        (tmp_path / f"{9 - first}.html").write_text(moved, encoding="utf-8")
    archive = thread.read([tmp_path], NOW)
    assert ([post.id for post in archive.posts], archive.gaps) == (list("123456"), [])


@pytest.mark.parametrize(
    ("changes", "options", "day", "warned"),
    [
        ([("14-05-2019", "06-07-2019")], {}, "2019-03-05", True),
        ([("14-05-2019", "06-07-2019"), ('"en"', '"en-GB"')], {}, "2019-05-03", True),
        ([("14-05-2019", "06-07-2019")], {"date_order": "day-first"}, "2019-05-03", False),
        ([("14-05-2019", "06-07-2019"), ("Jan 2018", "25-01-2018")], {}, "2019-05-03", False),
        ([("14-05-2019", "06-07-2019"), ("Dawn", "25-01-2018")], {}, "2019-03-05", True),
        ([("14-05-2019", "01-06-2019")], {}, "2019-05-03", False),
    ],
    ids=["unsettled", "british", "told", "by a join date", "not by a post's text", "by sequence"],
)
def test_day_and_month_are_settled_by_the_page_or_warned_of(tmp_path, changes, options, day, warned):
    archive = read_changed(tmp_path, "vbulletin3", *changes, **options)
    assert (f"{archive.posts[0].local_time:%F}", "may be swapped" in archive.gaps[-1]) == (day, warned)


@pytest.mark.parametrize(
    ("first", "second", "options", "day", "advice"),
    [
        ("19-05-03", "19-05-14", {}, "2003-05-19", "--dates year-first"),
        ("19-05-03", "19-05-14", {"date_order": "year-first"}, "2019-05-03", None),
        ("19-05-03", "19-06-01", {}, "2019-05-03", None),
        ("19-05-03", "19-05-30", {}, "2019-05-03", None),
        ("03-05-19", "30-05-19", {}, "2019-05-03", None),
    ],
    ids=["unsettled", "told", "by sequence", "not in the future", "year last"],
)
def test_a_short_year_is_placed_by_the_page_or_warned_of(tmp_path, first, second, options, day, advice):
    archive = read_changed(tmp_path, "vbulletin3", ("03-05-2019", first), ("14-05-2019", second), **options)
    assert f"{archive.posts[0].local_time:%F}" == day
    assert [gap.rpartition("with ")[2] for gap in archive.gaps if "swapped" in gap] == (
        [f"{advice}."] if advice else []
    )


@pytest.mark.parametrize(
    ("shown", "language", "told", "days", "warning"),
    [
        (("05.03.2019", "06.04.2019"), "en", "month-first", ("2019-05-03", "2019-06-04"), None),
        (("05.03.2019", "06.04.2019"), "de", "month-first", ("2019-05-03", "2019-06-04"), None),
        (("05.03.2019", "05.14.2019"), "en", None, ("2019-05-03", "2019-05-14"), None),
        (("05.03.2019", "05/14/2019"), "de", None, ("2019-05-03", "2019-05-14"), None),
        (("05.03.19", "05.14.19"), "en", None, ("2019-05-03", "2019-05-14"), None),
        (("05.11.19", "06.01.19"), "en", None, ("2019-05-11", "2019-06-01"), "again with --dates year-first"),
        (("05.03.2019", "06.04.2019"), "en", None, ("2019-03-05", "2019-04-06"), "again with --dates month-first"),
        (("05.03.19", "06.02.19"), "de", None, ("2019-03-05", "2019-02-06"), None),
        (("05.03.2019", "05.14.2019"), "en", "day-first", ("2019-03-05", "2019-05-14"), "does not fit post 2"),
        (("14.05.2019", "05.15.2019"), "en", None, ("2019-05-14", "2019-05-15"), "the same settings"),
    ],
)
def test_a_thread_has_one_order_whatever_the_separator(tmp_path, shown, language, told, days, warning):
    changes = ("03-05-2019", shown[0]), ("14-05-2019", shown[1]), ('"en"', f'"{language}"')
    archive = read_changed(tmp_path, "vbulletin3", *changes, date_order=told)
    assert tuple(f"{post.local_time:%F}" for post in archive.posts) == days
    assert [warning in gap for gap in archive.gaps if "Dates" in gap] == ([True] if warning else [])


def test_yesterday_is_counted_from_the_pages_own_clock(tmp_path):
    clock = "<strong>Current time:</strong> 05-15-2019, 12:41 PM</body>"
    archive = read_changed(tmp_path, "mybb", (' title="05-14-2019"', ""), ("</body>", clock))
    assert archive.posts[1].local_time == datetime(2019, 5, 14, 9)


def test_comments_follow_their_post_unless_deleted(tmp_path):
    comments = "".join(
        f'<div class="b-post b-comment {state}"><a class="b-comment__author">&lt;ben&gt;</a>'
        f'<div class="b-post__timestamp">05-15-2019</div><div class="js-post__content">{text}</div></div>'
        for state, text in [("", "At last."), ("b-post--deleted", "Gone.")]
    )
    post = read_changed(tmp_path, "vbulletin5", ("</li></ul>", f"{comments}</li></ul>")).posts[1]
    assert post.html == "Dawn comes.<blockquote><cite>Comment by &lt;ben&gt;, 05-15-2019</cite>At last.</blockquote>"


@pytest.mark.parametrize("name", ADDRESSES)
@pytest.mark.parametrize(("tag", "is_story"), [("move", False), ("do", True)])
def test_a_printed_move_tag_is_not_story(tmp_path, name, tag, is_story):
    archive = read_changed(tmp_path, name, ("Dawn comes.", "[move]end[/move]"), tag=tag)
    assert book.sections(archive)[1].is_story == is_story


def test_a_prefix_in_plain_text_is_not_the_title(tmp_path):
    changes = [("<strong>The Salt", "<strong>[IC]&nbsp;The Salt"), (" - Wastes", "")]
    assert read_changed(tmp_path, "mybb", *changes).title == "The Salt Road"


def test_an_archive_among_the_pages_is_named_as_one(tmp_path):
    files.save(read("mybb"), "html", tmp_path / "book.html")
    with pytest.raises(thread.PageError, match=r"book\.html: this is a finished archive"):
        thread.read([tmp_path], NOW)


@pytest.mark.parametrize("state", ["deleted", "whisper", "post-hidden"])
def test_discourse_posts_for_staff_and_bare_notices_are_left_out_but_counted(tmp_path, state):
    more = (
        f'<div class="topic-post {state}"><article id="post_5"><div class="cooked">For staff</div></article></div>'
        '<article id="post_6" class="small-action"><div class="small-action-desc">Closed</div></article></body>'
    )
    archive = read_changed(tmp_path, "discourse-application", ("</body>", more), ("3 / 6", "3 / 4"))
    assert ([post.id for post in archive.posts], archive.gaps) == (["3", "4"], [])


def test_a_discourse_link_to_another_topic_keeps_its_address(tmp_path):
    post = read_changed(tmp_path, "discourse-application", ("mc:", '<a href="/t/rules/9">Rules</a>')).posts[0]
    assert '<cite><a href="https://wastes.example/t/rules/9">Rules</a></cite>' in post.html


@pytest.mark.parametrize(
    ("shown", "kept"),
    [
        ('<font color="Red"><b>a</b></font>', '<span style="color: Red"><b>a</b></span>'),
        ('<font color="red; position: fixed">a</font>', '<span style="color: red">a</span>'),
        ('<div align="right">a</div>b', '<div style="text-align: right">a</div>b'),
        ("<center>a</center>", '<div style="text-align: center">a</div>'),
        ("<figure>a<figcaption>b</figcaption></figure>c", "<div>a<div>b</div></div>c"),
    ],
)
def test_colour_and_lines_are_kept_from_tags_that_the_sanitiser_lacks(tmp_path, shown, kept):
    assert read_changed(tmp_path, "vbulletin3", ("Dawn comes.", shown)).posts[1].html == kept


def test_a_photo_under_a_post_is_kept(tmp_path):
    photo = '<div class="b-gallery-thumbnail-list"><img src="/filedata/7"></div></li></ul>'
    post = read_changed(tmp_path, "vbulletin5", ("</li></ul>", photo)).posts[1]
    assert 'src="https://wastes.example/filedata/7"' in post.html


def test_windows_punctuation_that_was_saved_as_a_control_code_is_restored(tmp_path):
    assert read_changed(tmp_path, "phpbb", ("’", "\x92")).posts[0].text.startswith("Keeler’s")


def test_a_name_like_a_date_is_not_the_date(tmp_path):
    post = read_changed(tmp_path, "phpbb", ("<strong>mc", "<strong>1.2.2003")).posts[1]
    assert (post.author, post.local_time) == ("1.2.2003", datetime(2019, 5, 14, 9))


def test_a_threadmark_and_a_protected_address_are_kept(tmp_path):
    mark = '<div class="message-cell--threadmark-header"><span class="threadmarkLabel">Two</span></div>'
    hidden = '<a data-cfemail="01604163">[email protected]</a>'
    post = read_changed(tmp_path, "xf2", ('(data-author="Zoë">)', rf"\1{mark}"), ("Keeler’s", hidden)).posts[0]
    assert (post.threadmark, post.text[:8]) == ("Two", "a@b café")
