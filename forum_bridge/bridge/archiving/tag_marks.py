"""Marks the tags in an archived thread that were refused, edited or never run.

The inbox remembers each tag's text as it first ran. Its author may since have deleted that text, so it is compared with
the post and never copied into the archive.
"""

import re
from collections.abc import Iterable
from itertools import chain

from forum_bridge.archive import move_tags
from forum_bridge.archive.model import Post, UnplayedTag
from forum_bridge.bridge.referee.editing.matching import Memory
from forum_bridge.commands import tidy
from forum_bridge.store import Tx, inbox

_COMPARED = 120  # how many characters are compared, since the inbox keeps only the start of a long tag
_SIMPLE_TAG = re.compile(r'<span class="move">([^<]*)</span>')
_QUOTED_OR_STRUCK = re.compile(r"<(?:blockquote|s|strike|del)\b")


def _squeezed(text: str) -> str:
    """The text in lower case, without spaces and commas, since a line break in a tag may be read as either."""
    return "".join(tidy(text).casefold().replace(",", "").split())


def _key(text: str) -> str:
    return _squeezed(text)[:_COMPARED]


def _take(keys: list[str], tag: move_tags.LiveTag) -> bool:
    """Removes the tag's command from `keys`, and returns whether it was there.

    A command may go on after its tag, as a pasted move does, or "[move=go aggro]vs Dremmer[/move]".
    """
    own, extended = _key(tag.text), _key(f"{tag.text} {tag.following}")
    exact = (key for key in (own, _key(tag.with_addresses)) if key in keys)
    longer = (key for key in keys if key.startswith(own) and extended.startswith(key))
    found = next(chain(exact, longer), None)
    if found is not None:
        keys.remove(found)
    return found is not None


def mark(tx: Tx, thread_id: str, posts: Iterable[Post]) -> None:
    """Sets `unplayed_tags` and the flags on each post. A post that the referee never handled is left as it is."""
    by_id = {post.id: post for post in posts if not post.by_referee}
    for post_id, stored in inbox.memories(tx, "thread", thread_id):
        if post := by_id.get(post_id):
            _mark(post, Memory.load(stored))


def _ran_as_shown(post: Post, memory: Memory) -> bool:
    """A quick test for the usual post, which needs no mark: its tags are exactly the commands that ran."""
    if memory.refused or memory.gone or _QUOTED_OR_STRUCK.search(post.html):
        return False
    return _SIMPLE_TAG.findall(post.html) == memory.ran and post.html.count('class="move"') == len(memory.ran)


def _mark(post: Post, memory: Memory) -> None:
    if _ran_as_shown(post, memory):
        return
    ran, refused = list(map(_key, memory.ran)), list(map(_key, memory.refused))
    answers = list(map(_key, memory.answers))  # each "yes" or "no" to a question of the referee's
    tags, live_text = move_tags.read(post.html)
    did_not_run = [tag for tag in tags if not (_take(ran, tag) or _take(answers, tag))]
    # What is left in `ran` matches no tag. Each is an untagged line, such as "pick 1, 2", or is missing from the post.
    prose = _squeezed(live_text)
    missing = [key for key in ran if key not in prose]
    post.only_commands = bool(ran) and prose == "".join(ran) and "<img" not in post.html
    post.tag_changed = bool(memory.gone) or (post.edited and bool(missing))  # the referee may not have seen the edit
    for tag in did_not_run:
        if _take(refused, tag):
            post.unplayed_tags += (UnplayedTag(place=tag.place, text=tag.text, cause="refused"),)
        elif post.tag_changed:
            post.unplayed_tags += (UnplayedTag(place=tag.place, text=tag.text, cause="edited"),)
        elif not missing:  # otherwise this may be the missing command, which the forum displays differently
            post.unplayed_tags += (UnplayedTag(place=tag.place, text=tag.text, cause="not run"),)
    post.line_refused = any(key and key in prose for key in refused)
