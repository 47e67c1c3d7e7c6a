"""Discourse: the plain view that its server sends, and the application that a browser draws over it.

A post's id is its number in the topic, since that is all that the plain view gives.
"""

from dataclasses import replace

from forum_bridge.archive.saved.kinds.kind import Block, Count, Kind

PLAIN = Kind(
    name="Discourse",
    posts=".crawler-post:has(.post)",
    title=("#topic-title h1", "h1.crawler-topic-title", "#main-outlet h1", "h1"),
    clutter=".lightbox .meta, a.anchor, .quote-controls, .quote .avatar, .badge.clicks, .codeblock-button-wrapper,"
    ".cooked-selection-barrier, .quote :is(.badge-category__wrapper, .badge-wrapper)",
    thread_in_address=r"/t/[^/]+/(\d+)",
    id=("@id", "[itemprop=position]"),
    body=(".post",),
    author=(".creator [itemprop=name]", ".creator a", ".creator"),
    time=("[itemprop=datePublished]", "time"),
    link="{url}/{id}",
    quote=Block(
        whole="aside.quote",
        heading=":scope > .title",
        name=("@data-username", ":scope > .title"),
        link=(":scope > .title a@href",),
    ),
    spoiler=Block(whole="div.spoiler, div.spoiled"),
    inline_spoiler="span.spoiled",
    mention=".mention",
    preview="aside.onebox",
)

APPLICATION = replace(
    PLAIN,
    posts=".topic-post:has(article[id^=post_]), .small-action[id^=post_]",
    title=("#topic-title .fancy-title", "#topic-title h1"),
    clutter=f"{PLAIN.clutter}, .embedded-posts, noscript",
    scrolls=True,
    counts=(Count(path=".timeline-replies, #topic-progress .nums", pattern=r"/\s*(\d+)"),),
    folded=".cloaked-post, .post-stream--cloaked, .post-stream .gap",
    id=("article[id^=post_]@id", "@id"),
    body=(".cooked",),
    author=(
        ".names [data-user-card]@data-user-card",
        ".names .username",
        ".names a",
        "[data-user-card]@data-user-card",
    ),
    time=(".post-date [data-time]", ".post-date", ".relative-date"),
    edit_note=".post-info.edits",
    # A notice with no text, such as "Closed", is treated as deleted. Then it is left out, but not reported as missing.
    deleted=":is(.topic-post, .small-action).deleted, .post-hidden, .small-action:not(:has(.cooked))",
    unapproved=".whisper",  # a whisper is a post that only staff can see
)
