"""Whole replies, pinned in fixtures/replies."""

import re

import pytest

from tests.table import FIXTURES
from tests.transcripts import UPDATING, replay


def with_markup(text):
    return re.sub(r"https://forum\.example/\S+?(?=\])", "…", re.sub(r"ref \w{7}", "ref …", text))


@pytest.mark.parametrize("file", sorted((FIXTURES / "replies").glob("*.txt")), ids=lambda file: file.stem)
def test_the_referee_says_what_the_case_file_shows(file):
    written = file.read_text("utf-8")
    options = {"show": with_markup} if file.stem == "markup" else {}
    played = replay(written, fresh=file.stem == "starting", **options)
    if UPDATING:
        file.write_text(played, "utf-8")
    else:
        assert played == written
