"""Saved pages become an archive: markup, encodings, order, gaps, refusals and pictures."""

import base64
import codecs
from datetime import UTC, datetime
from email.message import EmailMessage
from pathlib import Path

import pytest

from forum_bridge.archive import images
from forum_bridge.archive.files import save
from forum_bridge.archive.saved import files, page_tree, thread

PAGES = Path(__file__).parents[3] / "fixtures" / "pages"
XF2 = (PAGES / "xf2.html").read_text(encoding="utf-8")
NOW = datetime(2025, 1, 1, tzinfo=UTC)
PNG = b"\x89PNG\r\n\x1a\n" + bytes(20)


def read(*paths):
    return thread.read(paths, NOW)


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def page(number, last, ids, thread=12, text="Words", edited=""):
    edit = edited and f'<div class="message-lastEdit"><time datetime="{edited}T00:00:00Z"></time></div>'
    posts = "".join(
        f'<article class="message" id="js-post-{n}" data-author="ana"><time data-time="{n}"></time>'
        f'<div class="bbWrapper">{text}</div>{edit}</article>'
        for n in ids
    )
    return (
        f'<html id="XF"><link rel="canonical" href="https://wastes.example/threads/t.{thread}/page-{number}">'
        f'<h1>T</h1><li class="pageNav-page">{last}</li>{posts}</html>'
    )


def test_xenforo_2_gives_the_thread_and_its_visible_posts():
    archive = read(PAGES / "xf2.html")
    assert (archive.title, archive.language, archive.gaps) == ("The Salt Road", "en-GB", [])
    assert archive.url == "https://wastes.example/threads/salt-road.12/"
    assert [(post.id, post.author, post.posted_at, post.edited_at) for post in archive.posts] == [
        ("1", "Zoë", datetime(2024, 3, 1, 9, tzinfo=UTC), datetime(2024, 3, 2, 10, tzinfo=UTC)),
        ("4", "mc", datetime(2024, 3, 3, 13, tzinfo=UTC), None),
    ]


def test_markup_survives_and_the_forums_furniture_does_not():
    html = read(PAGES / "xf2.html").posts[0].html
    for kept in [
        "<blockquote><cite>ben</cite><blockquote><cite>mc</cite>Smoke.</blockquote>Run.</blockquote>",
        "<summary>Plan</summary>Dig.</details>",
        '<span class="spoiler">He lies.</span>',
        'red">Blood',
        "<pre><code>a &lt; b\n  c</code></pre>",
        "<li>Fuel</li>",
        "<td>Ammo</td>",
        '<span class="mention">@ben</span> :)',
        'href="https://video.example/embed/7"',
        'href="https://maps.example/salt"',
        'href="https://wastes.example/attachments/map-png.5/"',
    ]:
        assert kept in html
    assert html.count("https://pics.example/car.png") == 1
    for gone in ["Click to expand", "Code:", "blurb", "alert", "signature", "Reactions", "Last edited"]:
        assert gone not in html


def test_xenforo_1_keeps_a_time_without_a_zone_as_local():
    archive = read(PAGES / "xf1.html")
    first, second = archive.posts
    assert (archive.title, archive.gaps) == ("The Old Road", ["Page 1 of 2 was not saved."])
    assert (first.posted_at, first.local_time, first.edited) == (None, datetime(2015, 6, 1, 15, 5), True)
    assert second.posted_at == datetime(2015, 6, 2, 12, tzinfo=UTC)
    assert "<blockquote><cite>ben</cite>Run.</blockquote>" in first.html
    assert "<summary>Plan</summary>Dig." in first.html
    assert 'href="https://wastes.example/posts/3/"' in first.html


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("iso-8859-1", "utf-8-sig"),
        ("utf-8", "utf-16"),
        ("utf-16", "utf-8"),
        ("iso-8859-1", "cp1252"),
        ("iso-8859-1", "utf-8"),
        ("gb18030", "gb18030"),
    ],
)
def test_the_encoding_and_line_ends_change_nothing(tmp_path, declared, actual):
    data = XF2.replace("utf-8", declared).replace("\n", "\r\n").encode(actual)
    assert read(write(tmp_path / "xf2.html", data)) == read(PAGES / "xf2.html")


def test_overlapping_pages_merge_in_order_and_the_later_edit_wins(tmp_path):
    write(tmp_path / "a.html", page(2, 2, [9, 3, 4], edited="2024-01-01"))
    write(tmp_path / "b.HTM", page(1, 2, [9, 1, 3], text="Newer", edited="2024-02-01"))
    write(tmp_path / "c.xhtml", page(1, 2, [9, 1, 2, 3]))
    write(tmp_path / "a_files" / "frame.html", "<p>An advert")
    write(tmp_path / "notes.txt", "Not a page")
    steps = []
    archive = thread.read([tmp_path, tmp_path / "a.html"], NOW, lambda *step: steps.append(step))
    assert [f"{post.id} {post.text}" for post in archive.posts] == [
        "9 Newer",
        "1 Newer",
        "2 Words",
        "3 Newer",
        "4 Words",
    ]
    assert (steps, archive.gaps) == ([(1, 3), (2, 3), (3, 3)], [])


def test_missing_pages_are_reported_as_ranges(tmp_path):
    assert read(write(tmp_path / "a.html", page(5, 9, [5])), write(tmp_path / "b.html", page(3, 3, [3]))).gaps == [
        "Pages 1 to 2 of 9 were not saved.",
        "Page 4 of 9 was not saved.",
        "Pages 6 to 9 of 9 were not saved.",
        "Page 3 was saved while it was the last page, so its later posts may be missing.",
    ]


def test_a_cut_file_is_reported_unless_a_whole_copy_is_there(tmp_path):
    cut = write(tmp_path / "cut.html", XF2[: XF2.index(" comes")].replace("<body>", "<body><script>'</body>'</script>"))
    assert read(cut).gaps == ["Page 1 (cut.html) is cut off at post 4, so its later posts may be missing."]
    assert read(cut, PAGES / "xf2.html") == read(PAGES / "xf2.html")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (codecs.BOM_UTF8 + b"\r\n", "empty"),
        ('<html data-template="login"></html>', "login page"),
        ('<html class="template-error"></html>', "error page"),
        ('<html><div class="structItem--thread"></div></html>', "list of forums or threads"),
        ('<html id="XF"><head>', "cut off"),
        (b'<meta charset="martian">\xe9', "encoding is not 'martian'"),
        pytest.param(XF2.encode("cp1252"), "encoding is not 'utf-8'", id="saved again as ANSI"),
        ("%PDF-1.7", "no posts of a thread on Discourse, .* or XenForo"),
        ('<html><meta name="generator" content="Discourse 3"></html>', "Discourse page holds no posts"),
        pytest.param(page(1, 1, [1], text="<div>" * 12_000), "limit of 512 deep", id="deep"),
        pytest.param(page(1, 1, [1], text="<div>" * 600), "limit of 512 deep", id="just too deep"),
        pytest.param(page(1, 1, [1], text="<b><div></b>" * 99_000), "limit of 512 deep", id="deep by bad nesting"),
        pytest.param(page(1, 1, [1], text="<i>a</i>" * 1_150_000), "limit of 300,000 tags", id="9 MB of short tags"),
        (page(1, 1, [1], thread=13), "different thread"),
        pytest.param(b" " * (files.MAX_PAGE_BYTES + 1), "limit of 10 MB", id="huge"),
    ],
)
def test_what_is_not_the_thread_is_named_and_refused(tmp_path, content, cause):
    write(tmp_path / "a.html", XF2)
    write(tmp_path / "bad.html", content)
    with pytest.raises(thread.PageError, match=f"bad.html: .*{cause}"):
        read(tmp_path)


def test_a_missing_file_or_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(thread.PageError, match=r"gone\.html: there is no such file"):
        read(tmp_path / "gone.html")
    with pytest.raises(thread.PageError, match="folder holds no"):
        read(tmp_path)


def test_an_attachment_saved_beside_the_page_is_embedded(tmp_path):
    write(tmp_path / "xf2_files" / "map.png", PNG)
    archive = read(write(tmp_path / "xf2.html", XF2))
    ((key, image),) = archive.images.items()
    assert (base64.b64decode(image.base64), image.url) == (PNG, "https://wastes.example/attachments/map-png.5/")
    assert f'src="image:{key}"' in archive.posts[0].html


@pytest.mark.parametrize("folder", ["xf2_file", "xf2.files", "xf2_soubory", "xf2-Dateien"])
def test_the_side_folder_is_known_in_any_browsers_language(tmp_path, folder):
    write(tmp_path / folder / "map.png", PNG)
    write(tmp_path / folder / "frame.html", "<p>An advert")
    write(tmp_path / "xf2.html", XF2.replace("./xf2_files", folder))
    assert [image.url for image in read(tmp_path).images.values()] == ["https://wastes.example/attachments/map-png.5/"]


def test_a_relative_image_in_a_folder_of_the_forums_keeps_its_address(tmp_path):
    archive = read(write(tmp_path / "a.html", page(1, 1, [1], text='<img src="user_uploads/a.png">')))
    assert 'src="https://wastes.example/threads/t.12/user_uploads/a.png"' in archive.posts[0].html


@pytest.mark.parametrize("name", ["../outside.png", "%2e%2e/outside.png", "link.png", "text.png", "big.png"])
def test_only_a_small_real_picture_in_the_pages_own_folder_is_embedded(tmp_path, name):
    write(tmp_path / "xf2_files" / "text.png", "<svg/>")
    write(tmp_path / "xf2_files" / "big.png", PNG + bytes(images.MAX_IMAGE_BYTES))
    (tmp_path / "xf2_files" / "link.png").symlink_to(write(tmp_path / "outside.png", PNG))
    archive = read(write(tmp_path / "xf2.html", XF2.replace("xf2_files/map.png", f"xf2_files/{name}")))
    assert archive.images == {}
    assert 'src="https://wastes.example/attachments/map-png.5/"' in archive.posts[0].html


def test_pictures_stop_at_the_total_limit():
    pictures = images.Embedded(size=images.MAX_TOTAL_IMAGE_BYTES - len(PNG))
    assert pictures.add(PNG, "") is not None
    assert pictures.add(PNG + b"x", "") is None


def test_an_mhtml_file_gives_its_page_and_pictures(tmp_path):
    url = "https://wastes.example/data/map.png"
    bundle = EmailMessage()
    bundle.set_content(XF2.replace("./xf2_files/map.png", url), subtype="html", cte="quoted-printable")
    bundle.add_related(PNG, "image", "png", headers=[f"Content-Location: {url}"])
    archive = read(write(tmp_path / "thread.mhtml", bundle.as_bytes()))
    assert [post.author for post in archive.posts] == ["Zoë", "mc"]
    assert [image.url for image in archive.images.values()] == [url]


def test_a_page_just_within_the_depth_limit_can_be_written(tmp_path):
    text = '<div class="bbCodeQuote">' * (page_tree.MAX_DEPTH - 10) + "Deep" + "</div>" * (page_tree.MAX_DEPTH - 10)
    archive = read(write(tmp_path / "a.html", page(1, 1, [1], text=text)))
    assert archive.posts[0].html.count("<blockquote>") == page_tree.MAX_DEPTH - 10
    for format in ("html", "md", "json"):
        save(archive, format, str(tmp_path / "out"))
        assert "Deep" in (tmp_path / "out").read_text(encoding="utf-8")
