import io
import re
import shutil
import subprocess
from base64 import b64decode
from zipfile import ZipFile

import pytest
from lxml import etree

from forum_bridge.archive.formats import epub
from tests.archive.samples import HOSTILE, PNG, hostile, post, thread, troubled, written


def files(archive):
    with ZipFile(io.BytesIO(written(epub.write, archive))) as book:
        return {name: book.read(name) for name in book.namelist()}


def test_hostile_posts_are_well_formed_and_lose_no_text():
    book = files(hostile())
    assert next(iter(book)) == "mimetype"
    assert b64decode(PNG) in book.values()
    pages = [etree.fromstring(data) for name, data in book.items() if name.endswith((".xhtml", ".opf"))]
    assert sum("".join(page.itertext()).count("kept") for page in pages) == 2 * len(HOSTILE)


def test_files_are_bounded_and_hold_every_post_in_order():
    book = files(thread([post(n, f"word{n} " + "x" * (30_000 if n < 20 else 1)) for n in range(130)]))
    chapters = [data for name, data in book.items() if "posts-" in name]
    assert max(map(len, chapters)) < epub.FILE_BYTES + 1000
    assert max(data.count(b"<article") for data in chapters) == epub.FILE_POSTS
    assert [int(n) for n in re.findall(rb"word(\d+)", b"".join(chapters))] == list(range(130))
    assert book["book/nav.xhtml"].count(b"posts-") == b"".join(chapters).count(b"<h2") == 1


def test_a_late_pick_links_to_the_file_that_holds_its_move():
    archive = troubled()
    archive.posts[-1].threadmark = "Later"
    book = files(archive)
    assert b'href="posts-1.xhtml#post-1"' in book["book/posts-2.xhtml"]
    assert b'id="post-1"' in book["book/posts-1.xhtml"]


@pytest.mark.shared
def test_epubcheck_finds_no_error(tmp_path):
    program = shutil.which("epubcheck")
    assert program, "This test needs epubcheck on PATH."
    (path := tmp_path / "book.epub").write_bytes(written(epub.write, hostile()))
    # Debian's epubcheck is a link to the jar itself.
    with open(program, "rb") as file:  # noqa: PTH123
        command = ["java", "-jar", program] if file.read(2) == b"PK" else [program]
    result = subprocess.run([*command, path], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
