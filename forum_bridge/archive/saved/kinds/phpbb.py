"""phpBB 3: prosilver and its children, subsilver2, and the hosts Tapatalk and Forumotion."""

from forum_bridge.archive.saved.kinds.kind import ADD_ON_SPOILER, Block, Count, Kind

_NUMBERED = ", ".join(f"[id^=p{start}]" for start in "123456789_")

KIND = Kind(
    name="phpBB",
    posts=f":is(.post, {_NUMBERED}):has(.postbody):has(.content, .post-entry), table.tablebg:has(.postauthor)",
    title=(".topic-title", "h2.page-title", "h2 a.titles", "h2 a[href*=viewtopic]", "#page-body h2", "h1.page-title"),
    clutter=".signature, .signature_div, .postbody ~ .postbody:not(:has(.content)), .sr-only, .post-buttons,"
    "cite > .responsive-hide, cite > a[data-post-id], cite > a[href*='#p']",
    thread_in_address=r"(?:[?&]t=|-t|/t)(\d+)",
    page_of="td.nav:has(> strong)",
    this_page=(".pagination .active", ".pagination strong"),
    page_numbers=(".pagination a", ".pagination strong"),
    counts=(
        Count(path=".pagination", pattern=r"(?:^|• )(\d+) [^\W\d]"),
        Count(path="td.gensmall", pattern=r"^\[ (\d+) "),
    ),
    id=("@id", "a.st-anchor@id", "a[name^=p]@name", "[id^=post_content]@id", "[id^=profile]@id"),
    body=(".post-entry", ".postbody .content", ".postbody"),
    author=(
        ".author :is(.username, .username-coloured)",
        ".postauthor",
        ".username [itemprop=name], .thread-user-name",
        ".username, .username-coloured, .postprofile-name",
        ".author strong",
        ".author a[href^='/u']",
        ".postprofile dt",
    ),
    time=(".author time", ".author, .timepost, .topic-date", "td.gensmall div:last-of-type", ".postbottom"),
    edit_note=".notice, .postbody ~ span.gensmall",
    deleted=".post-notice.deleted",
    unapproved=".post-notice.unapproved",
    attachments=".attachbox dl.file, .attachbox dl.thumbnail, table.tablebg td[class^=row]:has(a[href*='file.php'])",
    link="viewtopic.php?p={id}#p{id}",
    quote=Block(
        whole="blockquote, .quotecontent",
        heading=":scope > cite, :scope > div > cite",
        heading_before=".quotetitle",
        name=(":scope > cite, :scope > div > cite", ".quotetitle"),
    ),
    spoiler=ADD_ON_SPOILER,
    code=Block(
        whole=".codebox:not(.spoiler), .codecontent", heading=":scope > p, :scope > dt", heading_before=".codetitle"
    ),
    mention=".mention",
)
