"""`forum-bridge doctor` against the live Misago."""

import pytest
from click.testing import CliRunner

from forum_bridge.cli import main
from tests.live.misago.members import setting

pytestmark = pytest.mark.live


@pytest.mark.parametrize(
    ("account", "category", "failures"),
    [
        ("referee", "GAMES", set()),
        ("referee", None, set()),
        ("referee", "ATTIC", {"Locking"}),
        ("ana", "GAMES", {"Locking", "Inviting"}),
        ("slow", None, {"Locking", "Inviting", "Flood"}),
        ("referee", "1", {"FORUMS"}),  # where Misago keeps private threads
        ("nobody", "GAMES", {"Login"}),
    ],
)
def test_the_rights_that_an_account_lacks_are_named(tmp_path, account, category, failures):
    forums = setting(category) if category and category.isalpha() else category or ""
    config = tmp_path / "forum-bridge.toml"
    config.write_text(
        f"forum = 'misago'\nurl = '{setting('URL')}'\nusername = '{account}'\npassword = '{setting('PASSWORD')}'\n"
        f"forums = [{forums}]\nmoderators = ['mod']\n"
    )
    result = CliRunner().invoke(main, ["doctor", "--config", str(config)], catch_exceptions=False)
    found = {line.split()[1].rstrip(":") for line in result.output.splitlines() if line.startswith("FAILED")}
    assert (found, result.exit_code) == (failures, bool(failures)), result.output
    assert setting("PASSWORD") not in result.output
