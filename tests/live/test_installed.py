"""`play`, `demo`, `host` and `serve` work away from the checkout. CI names the wheel's program in INSTALLED_PROGRAM."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from urllib.parse import urljoin

import pytest
import requests

from forum_bridge.store import schema
from tests.cli.test_host import mc_link
from tests.live.postgres import free_port
from tests.live.process import FORKED, PROGRAM, Process, environment

SCENES = Path(__file__).parents[2] / "fixtures" / "scenes"
INSTALLED = [os.environ["INSTALLED_PROGRAM"]] if "INSTALLED_PROGRAM" in os.environ else None
needs_signals = pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM")


def test_play_has_the_rulebook(tmp_path):
    shutil.copytree(SCENES, tmp_path / "scenes")
    command = [*(INSTALLED or PROGRAM), "play", "scenes/core/conflict.toml", "--json"]
    done = subprocess.run(command, cwd=tmp_path, env=environment(), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert any("Bish suffers" in post for step in json.loads(done.stdout)["steps"] for post in step["posts"])


@needs_signals
def test_serve_has_its_migrations_and_outlives_an_unreachable_forum(tmp_path):
    settings = {"forum": "xenforo", "url": f"http://127.0.0.1:{free_port()}", "api_key": "key"}
    with Process(tmp_path, program=INSTALLED or FORKED, **settings) as service:
        assert service.start().request("GET", "/healthz")[0] == 200
        assert service.stop() == 0
    with closing(sqlite3.connect(tmp_path / "forum-bridge.db")) as database:
        assert database.execute("SELECT version_num FROM alembic_version").fetchall() == [(schema.REVISION,)]


@needs_signals
def test_demo_has_its_pages_and_their_files(tmp_path):
    with Process(tmp_path, "demo", program=INSTALLED or FORKED) as demo, requests.Session() as visitor:
        demo.start("/")
        visitor.trust_env = False
        page = visitor.get(demo.url, timeout=60)
        assert page.status_code == 200
        assert "Keeler" in page.text
        files = re.findall(r'(?:href|src)="(/[^"]+\.(?:css|js)\b[^"]*)"', page.text)
        assert files
        assert {visitor.get(demo.url + file, timeout=60).status_code for file in files} == {200}
        assert demo.stop() == 0


@needs_signals
def test_host_has_its_pages_and_their_files(tmp_path):
    with Process(tmp_path, "host", "Rust Valley", program=INSTALLED or FORKED) as host, requests.Session() as mc:
        mc.trust_env = False
        page = mc.post(mc_link(host.start()), timeout=60)
        assert "Make their link" in page.text
        files = [urljoin(page.url, file) for file in re.findall(r'(?:href|src)="([^"]+\.(?:css|js))"', page.text)]
        files += [urljoin(files[-1], file) for file in re.findall(r'import "(.*)"', mc.get(files[-1], timeout=60).text)]
        assert [mc.get(file, timeout=60).status_code for file in files] == [200] * 7
        assert host.stop() == 0
