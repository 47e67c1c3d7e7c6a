"""Misago 0.39, as its server sends it and as a browser draws it."""

from forum_bridge.archive.saved.kinds.kind import Block, Count, Kind

KIND = Kind(
    name="Misago",
    posts="li.post[id^=post-]:has(.panel-post)",
    title=(".page-header h1", "h1"),
    clutter=".material-icon, .post-signature",
    thread_in_address=r"/t/[^/]+/(\d+)",
    page_in_address=r"(?<=\d/)(\d+)/$",
    page_of=".thread-paginator .dropdown > button",
    counts=(Count(path=".page-header .threads-replies", replies_only=True),),
    body=(".post-body .misago-markup",),
    author=(".media-heading .item-title", ".media-heading"),
    time=(".posted-on time", ".posted-on"),
    edit_note=".btn-see-edits",
    deleted=".post-body-hidden, .post-status-hidden",
    unapproved=".post-status-unapproved",
    attachments=".post-attachment",
    link="{url}post/{id}/",
    quote=Block(whole=".quote-block", heading=".quote-heading", name=(":scope > blockquote@data-author",)),
    spoiler=Block(whole=".spoiler-block", heading=".spoiler-overlay"),
    mention="a[data-quote^='@']",
)
