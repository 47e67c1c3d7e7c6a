"""Addresses that people paste, and those that the referee shows."""

import pytest

from forum_bridge.forums.misago.urls import link, locate

HOME = "https://forum.example/board"


@pytest.mark.parametrize(
    "url",
    [
        "https://forum.example/board/t/the-holding/12/",
        "https://forum.example/board/t/2077/12",
        "https://forum.example/board/t/the-holding/12/3/#post-40",
        "https://forum.example/board/t/the-holding/12/post/40/",
        "https://forum.example:443/board/t/the-holding/12/last/?from=mail",
        "HTTP://WWW.Forum.Example/board/t/the-holding/12/new/",
        " <forum.example/board/t/the-holding/12>. ",
        "https://forum.\u2060example/board/t/the-holding/12/",
        "/board/t/the-holding/12/",
    ],
)
def test_every_address_of_a_thread_leads_to_it(url):
    assert locate(HOME, url) == "12"


@pytest.mark.parametrize(
    "url",
    [
        "https://elsewhere.example/board/t/the-holding/12/",
        "https://forum.example@elsewhere.example/board/t/the-holding/12/",
        "https://forum.example:8000/board/t/the-holding/12/",
        "https://forum.example/t/the-holding/12/",
        "https://forum.example/boards/t/the-holding/12/",
        "https://forum.example/board/p/your-picks/12/",
        "https://forum.example/board/c/games/12/",
        "https://forum.example/board/t/the-holding/12x/",
        "https://forum.example:port/board/t/the-holding/12/",
        "ftp://forum.example/board/t/the-holding/12/",
        "https://[forum",
        "",
    ],
)
def test_other_addresses_lead_nowhere(url):
    assert locate(HOME, url) is None


def test_a_link_does_not_repeat_the_folder():
    assert link("https://forum.example/board", "/board/t/a/1/") == "https://forum.example/board/t/a/1/"
