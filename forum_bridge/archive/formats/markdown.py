"""Writes an archive as one Markdown file: CommonMark, with tables."""

from collections.abc import Iterator
from functools import partial
from typing import BinaryIO

from forum_bridge.archive.clean import address, without_table_page
from forum_bridge.archive.formats import book
from forum_bridge.archive.formats.post_markdown import convert, escape, link, quoted, table
from forum_bridge.archive.formats.post_tree import ImageSrc
from forum_bridge.archive.images import data_uri
from forum_bridge.archive.model import Archive, Game, Post


def write(archive: Archive, out: BinaryIO) -> None:
    for index, block in enumerate(filter(None, _blocks(archive))):
        out.write((b"\n" if index else b"") + without_table_page(block.encode()) + b"\n")


def _blocks(archive: Archive) -> Iterator[str]:
    image_src = partial(data_uri, archive)
    yield f"# {escape(archive.title)}"
    source = address(archive.url or "")
    yield f"Archived {book.moment(archive.made_at)}{f' from {link(escape(source), source)}' if source else ''}."
    if archive.gaps:
        yield "## What is missing or uncertain"
        yield "\n".join(f"- {escape(gap)}" for gap in archive.gaps)
    if archive.game:
        yield from _cast(archive.game)
    if chapters := book.chapters(archive):
        yield "## Contents"
        yield "\n".join(f"- [{escape(each.title)}](#chapter-{number})" for number, each in enumerate(chapters, 1))
    for number, chapter in enumerate(chapters, 1):
        yield f'## <a id="chapter-{number}"></a>{escape(chapter.title)}'
        for section in chapter.sections:
            yield from _section(section, image_src)
    if archive.game:
        yield from _harm(archive.game)
        yield from _dice(archive.game)


def _section(section: book.Section, image_src: ImageSrc) -> Iterator[str]:
    if section.post:
        yield f"### {escape(section.post.author)}"
        yield _byline(section.post, section.number)
        yield convert(section.html, image_src)
    else:
        yield "___"
    if section.note:
        yield f"*{section.note}*"
    for number in section.results_under:
        yield f"*The result stands under post {number}.*"
    for place, outcome in enumerate(section.outcomes):
        when = f" *This landed later, at {book.moment(outcome.at)}.*" if place in section.late else ""
        yield quoted(f"**Referee**{when}\n\n{convert(outcome.html, image_src)}")


def _byline(post: Post, number: int) -> str:
    time, url = post.posted_at or post.local_time, address(post.url or "")
    when = book.moment(time) if time else "Time unknown"
    edited = " · edited" if post.edited else ""
    if post.edited_at:
        edited = f" · edited {book.moment(post.edited_at)}"
    return f"*{link(when, url) if url else when}{edited} · post {number}*"


def _text_table(heading: list[str], rows: list[list[object]]) -> str:
    return table([heading, *([escape(str(cell)) for cell in row] for row in rows)]) if rows else ""


def _cast(game: Game) -> Iterator[str]:
    yield "## Cast"
    yield f"Game: {escape(game.name)}" + (f" · MC: {escape(', '.join(game.mcs))}" if game.mcs else "")
    yield _text_table(
        ["Character", "Player", "Status", "Harm", "Sheet"],
        [[c.name, c.player or "NPC", c.status, book.harm(c, game.harm_up), c.sheet] for c in game.cast],
    )


def _harm(game: Game) -> Iterator[str]:
    if game.harm:
        yield "## Harm"
        yield _text_table(
            ["Time", "Entry", "Character", "Harm taken" if game.harm_up else "Harm left"],
            [
                [book.moment(m.at), m.entry or "", m.character, f"{m.shown(game.harm_up)} of {m.harm_max}"]
                for m in game.harm
            ],
        )


def _dice(game: Game) -> Iterator[str]:
    if game.seeds:
        yield "## Dice"
    for seed in game.seeds:
        facts = {"Hash": seed.hash, "Seed": seed.seed or "still secret", "Digest": seed.digest}
        yield "\n".join(f"- {name}: {escape(value)}" for name, value in facts.items() if value)
        yield _text_table(
            ["Entry", "Dice", "Rolled"],
            [[roll.entry, f"{len(roll.dice)}d{roll.sides}", ", ".join(map(str, roll.dice))] for roll in seed.rolls],
        )
