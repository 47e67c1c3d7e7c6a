import pytest

from forum_bridge.archive.formats import html
from tests.archive.samples import hostile, played, post, troubled, written

pytestmark = pytest.mark.browser


@pytest.fixture
def open_book(new_page, tmp_path):
    def opened(archive, **options):
        (path := tmp_path / "book.html").write_bytes(written(html.write, archive))
        page, requests = new_page(offline=True, **options), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        return page, [url for url in requests if url != path.as_uri() and not url.startswith("data:")]

    return opened


def test_a_hostile_thread_loads_nothing_and_runs_nothing(open_book):
    page, requests = open_book(hostile())
    assert requests == []
    assert page.title().startswith("</title><script>")
    assert page.get_by_alt_text("A map").evaluate("image => image.naturalWidth") == 1


def test_story_only_hides_the_record_on_a_phone(open_book, expect):
    page, _ = open_book(played(), viewport={"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    for selector in (".outcome", ".move", ".harm-chart"):
        page.get_by_label("Story only").uncheck()
        expect(page.locator(selector)).to_be_visible()
        page.get_by_label("Story only").check()
        expect(page.locator(selector)).to_be_hidden()
    expect(page.get_by_text("Keeler climbs it.")).to_be_visible()


def test_story_only_drops_what_is_no_story_and_its_switch_stays_in_reach(open_book, expect):
    archive = troubled()
    archive.posts += [post(10 + n, "The road goes on.") for n in range(30)]
    page, _ = open_book(archive, viewport={"width": 360, "height": 640})
    page.locator("#post-25").scroll_into_view_if_needed()
    expect(page.get_by_label("Story only")).to_be_in_viewport()
    page.get_by_label("Story only").check()
    expect(page.locator("#post-25")).to_be_in_viewport()
    assert (page.locator("article").count(), page.locator("article:visible").count()) == (36, 33)
    assert not any(words in page.inner_text("#book") for words in ("refused", "gone from", "private message"))


def test_print_opens_spoilers(open_book):
    page, _ = open_book(played())
    assert "The well is dry." not in page.inner_text("main")
    page.emulate_media(media="print")
    assert "The well is dry." in page.inner_text("main")
