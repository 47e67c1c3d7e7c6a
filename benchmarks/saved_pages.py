"""Archiving 1,000 posts from saved pages, against only parsing the same files with BeautifulSoup."""

import io
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from bs4 import BeautifulSoup

from forum_bridge.archive import files
from forum_bridge.archive.saved import thread

from .archive import PARAGRAPH
from .ratios import at_most, best_times

PAGES, POSTS_ON_A_PAGE = 50, 20
STORY = PARAGRAPH.replace("[color=navy]", '<span style="color: navy">').replace("[/color]", "</span>")
STORY = STORY.replace("[", "<").replace("]", ">").replace("\n", "<br>\n")
# The buttons, menus and member cards give a page about as many tags for each post as a real XenForo's has.
BUTTON = '<li class="action"><a href="/go/" class="button"><i class="icon"></i>\n<span>Go</span></a></li>\n'
POST = f"""<article class="message message--post" id="js-post-{{0}}" data-author="player">
<div class="message-user"><h4 class="message-name"><a class="username">player</a></h4><ul>{BUTTON * 6}</ul></div>
<header><ul class="message-attribution-main"><li><time datetime="2025-01-01T09:00:00+0000">Jan 1</time></li></ul>
<ul>{BUTTON * 3}</ul></header>
<div class="message-body"><div class="bbWrapper"><blockquote class="bbCodeBlock--quote" data-quote="ana">
<div class="bbCodeBlock-title">ana said:</div><div class="bbCodeBlock-content">Who holds gate {{0}}?</div></blockquote>
{STORY * 3}<a href="/threads/map.{{0}}/">Map</a> [move]fight on[/move]</div></div>
<aside class="message-signature">Ride on.</aside><footer><ul>{BUTTON * 5}</ul></footer></article>
"""


def page(number: int) -> str:
    posts = "".join(POST.format(number * POSTS_ON_A_PAGE + index) for index in range(POSTS_ON_A_PAGE))
    return (
        f'<!DOCTYPE html><html id="XF"><head><meta charset="utf-8">'
        f'<link rel="canonical" href="https://forum.example/threads/road.12/page-{number}"></head>'
        f'<body><ul>{BUTTON * 120}</ul><h1>A long road</h1><li class="pageNav-page">{PAGES}</li>{posts}</body></html>'
    )


def archive(paths: list[Path]) -> None:
    made = thread.read(paths, datetime.now(UTC))
    assert (len(made.posts), made.gaps) == (PAGES * POSTS_ON_A_PAGE, [])
    files.write(made, "html", io.BytesIO())


def parse(paths: list[Path]) -> None:
    for path in paths:
        BeautifulSoup(path.read_text("utf-8"), "lxml")


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.html") for number in range(1, PAGES + 1)]
        for number, path in enumerate(paths, 1):
            path.write_text(page(number), "utf-8")
        ours, theirs = best_times(lambda: archive(paths), lambda: parse(paths), rounds=3, clock=time.process_time)
    met = at_most("1,000 posts: time against parsing", ours / theirs, 1.5, f"{ours:.1f} s and {theirs:.1f} s of CPU")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
