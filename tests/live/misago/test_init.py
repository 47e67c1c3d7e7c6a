"""`init` against a real Misago."""

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main, wiring
from tests.live.misago.members import setting

pytestmark = pytest.mark.live


def test_a_threads_address_with_no_scheme_gives_a_file_that_logs_in(tmp_path):
    file, pasted = tmp_path / "settings.toml", setting("URL").partition("://")[2] + "/t/a-fight/1/post/2/"
    flags = ["--url", pasted, "--username", "referee", "--password", setting("PASSWORD"), "--config", str(file)]
    result = CliRunner().invoke(main, ["init", *flags])
    assert "Logged in as referee." in result.output
    found = wiring.read_settings(file)
    assert (found.forum, found.url, wiring.connect(found).me().name) == ("misago", setting("URL"), "referee")
