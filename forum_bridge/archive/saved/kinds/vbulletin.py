"""vBulletin 3, 4 and 5. Version 6 has the same markup as 5."""

from dataclasses import replace

from forum_bridge.archive.saved.kinds.kind import ADD_ON_SPOILER, Block, Comment, Count, Kind

VERSION_4 = Kind(
    name="vBulletin",
    posts=":is(.postcontainer, .postbit, .postbitlegacy, .postbitdeleted, .postbitignored)[id^=post_]",
    title=("h1 .threadtitle", ".threadtitle", ".lastnavbit", "h1"),
    clutter=".signature, .bbcode_postedby > a",
    thread_in_address=r"(?:[?&]t=|showthread\.php[?/]|/threads/)(\d+)",
    page_in_address=r"(?:[?&]page=|/page)(\d+)",
    page_of=".pagination a.popupctrl",
    this_page=(".pagination .selected",),
    page_numbers=(".pagination a",),
    counts=(Count(path=".postpagestats", pattern=r"(\d[\d,.]*)\D*$"),),
    body=("[id^=post_message_] .postcontent", "[id^=post_message_]"),
    author=(".username", ".username_container"),
    time=(".postdate", ".date", ".userstats:has(.postcounter)"),
    edit_note=".lastedited",
    deleted=".postbitdeleted",
    unapproved=".moderated",
    attachments=".attachments a[href*=attachment], .attachments img.attach:not(a *)",
    link="showthread.php?p={id}#post{id}",
    quote=Block(whole=".bbcode_quote", heading=".bbcode_postedby", name=(".bbcode_postedby strong",)),
    spoiler=ADD_ON_SPOILER,
    code=Block(whole=".bbcode_code", heading_before=".bbcode_description"),
    mention=".b-bbcode-user, a.mention",
)

# Version 3 has few class names, so its selectors match by structure. This one finds a quote's "Originally Posted by".
_SAID_3 = (
    ":is(:scope > table td.alt2, :scope > .panel) > div:first-child:has(> strong):has(+ div),"
    ":scope > .smallfont + div:has(> strong):has(+ div)"
)
VERSION_3 = replace(
    VERSION_4,
    posts=":is(table, div, section, li)[id^=post]:not([id^=posts], [id^=post_], [id^=postl]):has([id^=post_message_])",
    title=("h1.threadtitle", "td.navbar > strong", ".navbar strong, .breadcrumb > strong", "h1"),
    clutter="",
    page_of=".pagenav .vbmenu_control",
    this_page=(".pagenav .alt2 strong",),
    page_numbers=(".pagenav a",),
    counts=(),
    body=("[id^=post_message_]",),
    author=(".bigusername", "[id^=postmenu_]"),
    time=("time", ":has(> a[name^=post]):not([id^=post])", ".thead", ".date, .postdate"),
    edit_note="[id^=post_message_] ~ .smallfont:has(> em)",
    attachments="fieldset a[href*=attachment], fieldset img.attach:not(a *)",
    quote=Block(
        whole="div:has(> .smallfont):is(:has(td.alt2), [style^='margin:20px']), div:has(> .panel.alt2)",
        heading=f":scope > div:first-child, {_SAID_3}",
        name=(f":is({_SAID_3}) > strong",),
    ),
    code=Block(whole="div:has(> .smallfont):has(> pre.alt2, > div.alt2[dir=ltr])", heading=".smallfont"),
)

VERSION_5 = replace(
    VERSION_4,
    posts=".b-post:not(.b-comment)",
    title=("h1.main-title:not(.announcement-widget *)", ".b-post__title"),
    clutter=".post-signature, .bbcode_postedby > a",
    more_comments=".js-comments__header .js-comments__pagination:not(.h-hide)",
    thread_in_address=r"/(\d+)-[^/]*$",
    this_page=(".js-pagenum@value",),
    page_numbers=(".pagetotal",),
    counts=(),
    id=("@data-node-id", "a.anchor@id"),
    body=(".js-post__content-text",),
    author=(".author",),
    time=(".b-post__timestamp time", ".b-post__timestamp"),
    edit_note=".b-post__edit",
    deleted=".b-post--deleted",
    unapproved=".b-post--unapproved",
    attachments=".b-post-attachments a[href], .b-gallery-thumbnail-list img",
    comment=Comment(whole=".b-comment", author=(".b-comment__author",), body=(".js-post__content",)),
    link="{url}?p={id}#post{id}",
)
