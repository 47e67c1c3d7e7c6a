"""What every format must show."""

import io
from zipfile import ZipFile

import pytest

from forum_bridge.archive import files
from tests.archive.samples import post, thread


def shown(archive, format):
    files.write(archive, format, out := io.BytesIO())
    if format != "epub":
        return out.getvalue().decode()
    with ZipFile(out) as book:
        return "".join(book.read(name).decode() for name in book.namelist() if name.endswith(".xhtml"))


@pytest.mark.parametrize("format", files.FORMATS)
def test_warnings_are_shown(format):
    assert "3 posts have no date" in shown(thread([post(1)], gaps=["3 posts have no date."]), format)
