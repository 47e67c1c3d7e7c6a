"""MyBB 1.8, in both its layouts."""

from forum_bridge.archive.saved.kinds.kind import ADD_ON_SPOILER, Block, Kind

KIND = Kind(
    name="MyBB",
    posts="[id^=post_]:has(.post_body[id^=pid_]), .deleted_post_hidden[id^=post_]",
    title=(":has(#posts_container) > tr:first-child > .thead > div > strong", ".navigation .active"),
    clutter=".signature, .pagination_breadcrumb, .mycode_quote > cite > :is(span, .quick_jump)",
    thread_in_address=r"(?:[?&]tid=|thread-)(\d+)",
    thread_on_page=("input[name=tid]@value",),
    page_in_address=r"(?:[?&]page=|-page-)(\d+)",
    this_page=(".pagination_current",),
    page_numbers=(".pagination a",),
    body=(".post_body",),
    author=(".author_information .largetext", ".post_author .largetext", ".largetext", ".post_author strong"),
    time=(".post_date",),
    edit_note=".edited_post",
    deleted=".deleted_post, .deleted_post_hidden",
    unapproved=".unapproved_post",
    attachments="fieldset a[href*='attachment.php'], fieldset img.attachment:not(a *)",
    link="showthread.php?pid={id}#pid{id}",
    quote=Block(whole="blockquote", heading=":scope > cite", name=(":scope > cite",)),
    spoiler=ADD_ON_SPOILER,
    code=Block(whole=".codeblock", heading=".title"),
)
