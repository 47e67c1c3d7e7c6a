"""The settings file and the environment."""

from pathlib import Path

import click
import pytest

from forum_bridge.cli import wiring
from forum_bridge.settings import PREFIX, SettingsError, load, reveal

FILE = Path("etc") / "forum-bridge.toml"
SECRET = "hunter2"
CLEAN = f"""\
# The referee's settings
forum = "xenforo"
url = "https://forum.example/community"
api_key = "{SECRET}"
forums = ["12", "14"]
"""


def loaded(text=CLEAN, **environment):
    return load(text, FILE, {PREFIX + name: value for name, value in environment.items()})


def test_a_file_gives_its_values_and_the_rest_are_defaults():
    found = loaded()
    assert (found.forum, found.url, found.forums) == ("xenforo", "https://forum.example/community", ("12", "14"))
    assert (reveal(found.api_key), found.webhook_secret, found.poll_seconds, found.tag) == (SECRET, None, 60, "move")


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("[GM] Bob, Ann [mod]", ("[GM] Bob", "Ann [mod]")),
        ('["[GM] Bob", "Ann [mod]"]', ("[GM] Bob", "Ann [mod]")),
        ("Maestro D'", ("Maestro D'",)),
        ('"[3, 7]"', ("3", "7")),
        ("""["Old Tom", 'Ann']""", ("Old Tom", "Ann")),
    ],
)
def test_brackets_and_quotes_that_are_part_of_a_name_are_kept(typed, names):
    assert loaded(MODERATORS=typed).moderators == names


def test_the_environment_is_enough_alone():
    found = loaded(None, FORUM="Misago", URL="forum.example/", PASSWORD=" a b ", MODERATORS="1, 7 09, Old Tom")
    assert (found.forum, found.url, found.moderators) == ("misago", "https://forum.example", ("1", "7", "9", "Old Tom"))
    assert reveal(found.password) == " a b "


def test_the_environment_wins_over_the_file():
    found = loaded(CLEAN + "poll_seconds = 30", POLL_SECONDS="5", FORUMS="3")
    assert (found.poll_seconds, found.forums, found.forum) == (5, ("3",), "xenforo")


def test_an_empty_variable_leaves_the_files_value():
    assert loaded(DATABASE="", API_KEY=" ") == loaded()


def test_variables_that_kubernetes_sets_are_not_misspelt_settings():
    theirs = {"PORT": "tcp://127.0.0.1:80", "SERVICE_HOST": "127.0.0.1", "PORT_80_TCP_PROTO": "tcp"}
    assert loaded(**theirs) == loaded()


@pytest.mark.parametrize(
    ("line", "name"), [("", "forum-bridge.db"), ('database = ""', "forum-bridge.db"), ('database = "a.db"', "a.db")]
)
def test_paths_in_the_file_are_beside_it(line, name):
    found = loaded(f'{CLEAN}{line}\nmoves = "ours.toml"')
    assert (Path(found.database), Path(*found.moves)) == (FILE.parent / name, FILE.parent / "ours.toml")


SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "no-break spaces": CLEAN.replace(" = ", "\u00a0=\u00a0").encode(),
    "curly quotes": CLEAN.replace(' "', " “").replace('["', "[“").replace('"', "”").encode(),
    "fenced": f"```toml\n{CLEAN}```\n".encode(),
    "other spellings": CLEAN.replace("api_key", "API-KEY").replace("xenforo", "ＸenForo").encode(),
    "numbers": CLEAN.replace('["12", "14"]', "[12, 14]").encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(how, tmp_path):
    (tmp_path / "clean.toml").write_text(CLEAN)
    (tmp_path / "saved.toml").write_bytes(SAVED[how])
    assert wiring.read_settings(tmp_path / "saved.toml") == wiring.read_settings(tmp_path / "clean.toml")


def test_mending_a_pasted_file_leaves_a_password_as_it_is():
    assert reveal(loaded(CLEAN + 'password\u00a0= "“a”\u00a0#b"').password) == "“a”\u00a0#b"


@pytest.mark.parametrize(
    ("text", "environment", "named"),
    [
        (CLEAN + f'webook_secret = "{SECRET}"', {}, "webook_secret is not a setting. Did you mean WEBHOOK_SECRET?"),
        (CLEAN, {"APIKEY": SECRET}, "FORUM_BRIDGE_APIKEY is not a setting. Did you mean API_KEY?"),
        (f'forum = "misago"\npassword = "{SECRET}"', {}, "URL is missing"),
        (CLEAN + f"password = {SECRET}", {}, "line 6"),
        (CLEAN + f'API_KEY = "{SECRET}"', {}, "API_KEY is set twice"),
        (CLEAN + f'password = ["{SECRET}"]', {}, "PASSWORD"),
        (CLEAN + r'database = "C:\temp\new.db"', {}, "single quotes"),
        (CLEAN + r'database = "C:\Users\ana.db"', {}, "single quotes"),
        (CLEAN, {"URL": f"https://ana:{SECRET}@forum.example"}, "URL must not hold a name or password"),
        (CLEAN, {"URL": f"https://ana:{SECRET}/@forum.example"}, "URL must be a web address"),
        (CLEAN, {"API_KEY": SECRET + "\u200b"}, "API_KEY holds"),
        (CLEAN, {"FORUM": "phpbb"}, "FORUM should be"),
        (CLEAN, {"POLL_SECONDS": "0"}, "POLL_SECONDS should be greater than 0"),
        (CLEAN, {"FORUMS": "games"}, "FORUMS must list ids"),
    ],
)
def test_a_fault_is_named_and_no_secret_is_shown(text, environment, named):
    with pytest.raises(SettingsError) as refusal:
        loaded(text, **environment)
    assert named in str(refusal.value)
    assert SECRET not in str(refusal.value)


def test_printed_settings_hold_no_secret():
    found = loaded(PASSWORD=SECRET, WEBHOOK_SECRET=SECRET, DATABASE=f"postgresql://ana:{SECRET}@127.0.0.1/games")
    assert SECRET not in f"{found} {found!r}"


def test_a_file_that_was_named_must_exist(tmp_path):
    with pytest.raises(click.ClickException, match=r"absent\.toml"):
        wiring.read_settings(tmp_path / "absent.toml")


PAGES = """/ /api /api/ /api/me/ /index.php /index.php?threads/a.12/ /index.php/threads/a.12/
/threads/a.12/page-3#post-9
/threads/12 /forums/games.4/ /posts/99/ /goto/post?id=99
/t/threads/12/ /t/a-fight/12/post/99/ /p/picks/3/ /c/games/3/ ?a=http://b #top"""


@pytest.mark.parametrize("folder", ["", "/forums", "/community", "/api/board"])
@pytest.mark.parametrize("page", PAGES.split())
def test_the_address_of_any_page_gives_the_forums_home(folder, page):
    home = f"forum.example{folder}"
    for pasted in (f"https://{home}{page}", f"<{home}{page}>", f"“HTTPS://{home}{page}”"):
        assert loaded(URL=pasted).url == f"https://{home}"


def test_the_public_address_keeps_its_path():
    assert loaded(PUBLIC_URL="https://forum.example/api/").public_url == "https://forum.example/api"


@pytest.mark.parametrize("typed", ["5000", "5,000", "5.000", "5 000", "5\u202f000"])
def test_the_longest_reply_is_read_as_people_write_it(typed):
    assert loaded(LONGEST_REPLY=typed).longest_reply == 5000


@pytest.mark.parametrize("typed", ["999", "5k", "5,5"])
def test_a_longest_reply_that_cannot_be_used_is_named(typed):
    with pytest.raises(SettingsError, match="LONGEST_REPLY"):
        loaded(LONGEST_REPLY=typed)
