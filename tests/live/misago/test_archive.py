"""A moderator archives a played game on a real Misago."""

import re
import subprocess

import pytest

from tests.live.misago.members import api, member, setting
from tests.live.misago.test_battle import Table
from tests.live.postgres import free_port
from tests.live.process import PROGRAM, Process

pytestmark = pytest.mark.live


def test_a_game_is_archived_verified_and_reopened(tmp_path):
    mc, ana, mod, port = member("mc"), member("ana"), member("mod"), free_port()
    settings = {"forum": "misago", "url": setting("URL"), "username": "referee", "password": setting("PASSWORD")}
    settings |= {"poll_seconds": 1, "moderators": "mod", "public_url": f"http://127.0.0.1:{port}"}
    with Process(tmp_path, port=port, **settings) as service:
        table = Table(service.start())
        table.thread = mc.start_thread(
            table.name, f"[move]start game {table.name}[/move] [move]npc Dremmer: 2-harm[/move]"
        )
        table.next_post()
        table.play(ana, "[move]join as Keeler: hard +2, cool +1, hot -1, sharp +1, weird 0, shotgun 3-harm[/move]")
        table.play(ana, "She kicks the **door** in. [move]seize by force vs Dremmer, pick 1, 2, 3[/move]")

        address = mod.url(table.thread)
        asked = mod.start_conversation("Please archive", f"archive {address}")
        assert "now retired" in table.next_post()
        pattern = r"/archives/\w+/thread\.json"
        (link,) = set(
            table.wait(lambda: re.findall(pattern, " ".join(post.html for post in mod.posts(asked))), "the links")
        )
        assert mod.call("GET", api(table.thread))["is_closed"]

        status, download = service.request("GET", link)
        assert (status, "kicks the door in" in download) == (200, True)
        assert re.search(r"<span class=\W+move\W[^>]*>seize by force", download)
        (tmp_path / "thread.json").write_text(download, "utf-8")
        verified = subprocess.run([*PROGRAM, "verify", tmp_path / "thread.json"], capture_output=True, text=True)
        assert verified.returncode == 0, verified.stdout + verified.stderr
        assert all(each in "".join(table.public()) for each in re.findall(r"\b[0-9a-f]{64}\b", verified.stdout))

        mod.post(asked, f"unarchive {address}")
        assert "SHA-256" in table.next_post()
        assert "#2 Keeler" in table.play(ana, "[move]act under fire[/move]")
