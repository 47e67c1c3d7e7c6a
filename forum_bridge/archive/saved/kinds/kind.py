"""Describes where a kind of forum software puts things on a page. A `str` is a CSS selector, unless noted."""

from dataclasses import dataclass

from forum_bridge.archive.dom import Paths


@dataclass(frozen=True, kw_only=True)
class Block:
    """A quote, a spoiler or a code block. Its content is whatever is left once its heading is removed."""

    whole: str
    heading: str = ""
    heading_before: str = ""  # for themes that put the heading just before the block, and not inside it
    name: Paths = ()  # who is quoted, or the spoiler's title
    link: Paths = ()  # the address of the quoted post


@dataclass(frozen=True, kw_only=True)
class Comment:
    """A comment that is shown under a post, as vBulletin 5 has them."""

    whole: str = ""
    author: Paths = ()
    body: Paths = ()


@dataclass(frozen=True, kw_only=True)
class Count:
    """Where a page says how many posts its thread has."""

    path: str  # see `Paths`
    pattern: str = r"(\d[\d,.]*)"  # a regular expression, whose group is the number
    replies_only: bool = False  # whether the number leaves out the first post


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str
    # On the page
    posts: str
    title: Paths
    clutter: str = ""  # dropped before anything is read: signatures, labels, adverts
    thread_in_address: str  # a regular expression, whose group is the thread's id
    thread_on_page: Paths = ()  # the thread's id, for a page whose address is not known
    page_in_address: str = r"[?&]page=(\d+)"  # a regular expression, whose group is the page's number
    page_of: str = ""  # like "Page 2 of 7"
    this_page: Paths = ()
    page_numbers: Paths = ()
    scrolls: bool = False  # true if a thread has no pages, and posts are loaded as the reader scrolls
    counts: tuple[Count, ...] = ()
    folded: str = ""  # the placeholder for posts that were not loaded
    more_comments: str = ""  # the placeholder for comments that were not loaded
    # In each post
    id: Paths = ("@id",)
    body: Paths
    author: Paths
    time: Paths
    edit_note: str = ""
    threadmark: str = ""
    deleted: str = ""
    unapproved: str = ""
    attachments: str = ""
    comment: Comment = Comment()
    link: str = ""  # a format string for a post's address, with the post's {id} and the thread's {url}
    # In a post's text
    quote: Block
    spoiler: Block
    code: Block = Block(whole="pre")
    inline_spoiler: str = ""
    mention: str = ""
    preview: str = ""  # a link that is shown as a card, with the target's title and summary


# Forums with no spoilers of their own get them from add-ons, most of which look like this.
ADD_ON_SPOILER = Block(
    whole="div.spoiler, dl.spoiler, .spoilwrapper, .spoiler_wrap, .spoiler-wrap, .bbcode_spoiler",
    heading=":scope > :is(dt, .smallfont, .quotetitle, .spoiltitle, .spoiler_header, .spoiler_title, .spoiler-title)",
    name=(":scope > :is(dt, .smallfont, .quotetitle, .spoiler_title, .spoiler-title)",),
)
# The number of replies in a page's JSON-LD, in schema.org's vocabulary.
LINKED_DATA_REPLIES = Count(
    path="script[type='application/ld+json']",
    pattern=r'(?:Reply|Comment)Action",\s*"userInteractionCount":\s*"?(\d+)',
    replies_only=True,
)
