"""What an open tab costs while nothing happens, against an empty Flask request, in a game of 3 people and one of 50."""

import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from flask import Flask
from werkzeug.test import EnvironBuilder

from benchmarks.games import SHEET, tmpfs
from benchmarks.ratios import at_most, best_times
from forum_bridge.bridge import Bridge, Config, Dependencies, Service
from forum_bridge.forums.none.adapter import OwnForum, path_of
from forum_bridge.forums.none.people import People, cookie_for
from forum_bridge.store import Store
from webhook import create_app

POLLS = 200


class Tab:
    """It calls the application directly, since a test client's own work would flatter the ratio."""

    def __init__(self, app: Flask, path: str, cookie: str = "") -> None:
        self._app = app
        self._environ = EnvironBuilder(path, headers={"Cookie": cookie, "Accept-Encoding": "gzip"}).get_environ()

    def get(self) -> tuple[str, int]:
        """The status, and the bytes of its line, the headers and the body. The server adds a date."""
        started: list[Any] = []
        body = b"".join(self._app(dict(self._environ), lambda *given: started.extend(given)))  # type: ignore[arg-type]
        status, headers = started
        if etag := dict(headers).get("ETag"):
            self._environ["HTTP_IF_NONE_MATCH"] = etag
        return status, len(status) + len(body) + sum(len(name) + len(value) + 4 for name, value in headers)


def polling(tabs: list[Tab]) -> None:
    for poll in range(POLLS):
        tabs[poll % len(tabs)].get()


def game(file: Path, size: int) -> tuple[list[Tab], Tab, Callable[[], None]]:
    """Each person's tab, a tab on the public page, and a way to make a move."""
    store = Store(str(file))
    forum = OwnForum(store)
    deps, people = Dependencies(store, forum, Config(public_url="http://localhost")), People(forum)
    bridge, app = Bridge(deps), create_app(Service(deps))
    thread, key = people.start_thread("Dust", "MC", "[move]start game Dust[/move]")
    invited = [people.invite(thread, f"player{number}") for number in range(size - 1)]

    def send(number: int, command: str) -> None:
        people.write(invited[number][0], f"[move]{command}[/move]", str(time.time()), private=False)
        bridge.drain()

    for number in range(size - 1):
        send(number, f"join as Rider{chr(97 + number // 26) * 2}{chr(97 + number % 26) * 3}: {SHEET}")
        send(number, "roll +hard")
    cookies = [f"seat={cookie_for(each)}" for each in (key, *(key for _, key in invited))]
    page = app.test_client(use_cookies=False).get(path_of(thread), headers={"Cookie": cookies[0]}).text
    public = Tab(app, re.findall(r"/table/\w{32}", page)[0])
    return [Tab(app, path_of(thread), cookie) for cookie in cookies], public, partial(send, 0, "roll +cool")


def main() -> int:
    empty = Flask(__name__)
    empty.add_url_rule("/", "nothing", lambda: "")
    met = []
    with tmpfs() as folder:
        for size in (3, 50):
            own, public, move = game(folder / f"{size}.db", size)
            for kind, tabs in (("own page", own), ("public page", [public])):
                for tab in tabs:
                    tab.get()
                move()
                began, changed = time.process_time(), [tab.get() for tab in tabs]
                each = (time.process_time() - began) / len(tabs)
                unchanged = [tab.get() for tab in tabs]
                assert {status[:3] for status, _ in changed} == {"200"}
                assert all(status.startswith("304") and length < 1000 for status, length in unchanged)
                actions = partial(polling, tabs), partial(polling, [Tab(empty, "/")])
                idle, nothing = best_times(*actions, rounds=15, clock=time.process_time)
                detail = (
                    f"{idle / POLLS * 1e3:.2f} ms and {unchanged[-1][1]} bytes; "
                    f"changed, {each * 1e3:.0f} ms and {changed[-1][1] / 1000:.1f} kB"
                )
                met.append(at_most(f"idle {kind}, {size} people / empty request", idle / nothing, 2, detail))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
