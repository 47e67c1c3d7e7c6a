"""Telling the kind of forum, and its home, from an address."""

import json
import re

import pytest
import responses

from forum_bridge.forums.detect import Found, NotDetected, detect

HOME = "https://forum.example"
NO_KEY = {"errors": [{"code": "no_api_key_in_request", "message": "", "params": []}]}
PROBE, NO_POST = "/xmlhttp.php?action=edit_post", {"errors": ["The specified post does not exist."]}
GUEST = {"id": None, "acl": {}}


@pytest.fixture
def web():
    with responses.RequestsMock(assert_all_requests_are_fired=False) as mock:
        yield mock


def site(web, origin, pages, otherwise=404):
    """Each page is JSON, or the address that it redirects to."""

    def answer(request):
        page = pages.get(request.path_url)
        if isinstance(page, str):
            return 301, {"Location": page}, ""
        return (200, {}, json.dumps(page)) if page else (otherwise, {}, "<html>")

    web.add_callback("GET", re.compile(re.escape(origin) + "/"), answer)


@pytest.mark.parametrize(
    ("typed", "pages", "kind", "folder"),
    [
        ("/threads/a.1/", {"/api/index/": NO_KEY}, "xenforo", ""),
        ("/forums/", {"/api/index/": NO_KEY}, "xenforo", ""),
        ("/forums/", {"/forums/api/index/": NO_KEY, "/api/auth/": GUEST}, "xenforo", "/forums"),
        ("/xf/topics/a.1/", {"/xf/index.php?api/index/": NO_KEY}, "xenforo", "/xf"),
        ("", {"/": "/community/", "/community/api/index/": NO_KEY}, "xenforo", "/community"),
        ("/t/a/1/", {"/api/auth/": GUEST}, "misago", ""),
        ("/showthread.php?tid=12&pid=40#pid40", {PROBE: NO_POST}, "mybb", ""),
        ("/bb/forumdisplay.php?fid=2", {f"/bb{PROBE}": NO_POST}, "mybb", "/bb"),
        ("/bb/thread-12-page-2.html", {f"/bb{PROBE}": NO_POST}, "mybb", "/bb"),
        ("/bb/archive/index.php?thread-12.html", {f"/bb{PROBE}": NO_POST}, "mybb", "/bb"),
    ],
)
def test_the_kind_and_the_home_are_found(web, typed, pages, kind, folder):
    site(web, HOME, pages)
    assert detect("forum.example" + typed) == Found(kind, HOME + folder)


def test_the_forums_own_redirect_is_followed(web):
    site(web, "http://forum.example", {"/api/auth/": "https://www.forum.example/api/auth/"})
    site(web, "https://www.forum.example", {"/api/auth/": GUEST})
    assert detect("http://forum.example").home == "https://www.forum.example"


@pytest.mark.parametrize("target", ["https://other.example", "http://forum.example"])
def test_a_redirect_to_another_site_or_to_http_is_only_reported(web, target):
    site(web, HOME, {"/api/index/": target + "/api/index/"})
    with pytest.raises(NotDetected, match=f"redirects to {target}"):
        detect("forum.example")
    assert len(web.calls) == 1


def test_plain_http_is_assumed_only_on_this_machine(web):
    for host in ("forum.example", "127.0.0.1:8000"):
        site(web, f"http://{host}", {"/api/auth/": GUEST})
    assert detect("127.0.0.1:8000").home == "http://127.0.0.1:8000"
    with pytest.raises(NotDetected, match="give its address with http://"):
        detect("forum.example")


def test_a_forum_that_is_down_is_not_mistaken_for_the_one_above_it(web):
    site(web, HOME, {"/api/auth/": GUEST}, otherwise=503)
    with pytest.raises(NotDetected, match="answered 503"):
        detect(HOME + "/games")
