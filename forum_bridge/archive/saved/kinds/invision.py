"""Invision Community 4 and 5, and IP.Board 3."""

from dataclasses import replace

from forum_bridge.archive.saved.kinds.kind import LINKED_DATA_REPLIES, Block, Kind

KIND = Kind(
    name="Invision",
    posts="article[id^=elComment_]:is(.cPost, .ipsEntry--post), .post_block[id^=post_id_]",
    title=("h1.ipsType_pageTitle", "h1.ipsType_pagetitle", ".ipsPageHeader h1", "h1"),
    clutter="h1 :is(.ipsTag_prefix, .ipsBadge), [data-role=memberSignature], .signature, .ipsRepBadge,"
    ".cAuthorPane_author :is(.ipsBadge, button), .ipsEntry__group, .ipsTime__short",
    thread_in_address=r"(?:/topic/|showtopic=)(\d+)",
    page_in_address=r"(?:(?<=/)page[/-]|[?&]page=)(\d+)/?",
    page_of=".ipsPagination_pageJump > a, .pagination .pagejump > a",
    this_page=(".ipsPagination_active, .ipsPagination__active", ".pagination .active"),
    page_numbers=(".ipsPagination@data-pages", ".ipsPagination a", ".pagination a"),
    counts=(replace(LINKED_DATA_REPLIES, replies_only=False),),  # older releases count the first post
    body=("[data-role=commentContent]", ".post.entry-content", ".cPost_contentWrap .ipsType_richText", ".ipsRichText"),
    author=(
        "aside .cAuthorPane_author a.ipsType_break",
        "aside .cAuthorPane_author strong",
        ".ipsEntry__username a",
        ".cAuthorPane_author, .ipsEntry__username",
        ".author [itemprop=name], .author.vcard, .post_username, .author_info .author",
    ),
    time=(".ipsComment_meta time", ".ipsEntry__date time, .ipsEntry__header time", ".published", "time:not(aside *)"),
    edit_note="[data-excludequote]:has(time), .ipsEdited, p.edit",
    unapproved=".ipsModerated, .moderated",
    attachments="[id^=attach_wrap] li",
    link="{url}#findComment-{id}",
    quote=Block(
        whole=".ipsQuote, .ipsBlockquote, div.blockquote",
        heading=".ipsQuote_citation",
        heading_before="p.citation",
        name=("@data-ipsquote-username", "@data-cite", "@data-author", ".ipsQuote_citation, p.citation"),
    ),
    spoiler=Block(whole=".ipsSpoiler, .bbc_spoiler", heading=".ipsSpoiler_header, .spoiler_title"),
    mention="[data-mentionid]",
)
