"""XenForo 2 and 1, and the MessageCard theme."""

from forum_bridge.archive.saved.kinds.kind import LINKED_DATA_REPLIES, Block, Count, Kind

KIND = Kind(
    name="XenForo",
    posts=".message[id^=js-post-], .MessageCard[id^=js-post-], li.message[id^=post-]",
    title=("h1.p-title-value", "h1 .titleBar .title", ".titleBar h1", "h1.MessageCard__thread-title", "h1"),
    clutter="h1 .label, h1 .label-append, h1 .prefix, .js-selectToQuoteEnd, .messageTextEndMarker, .quoteExpand,"
    ".bbCodeBlock-expandLink, .AttributionLink, .u-anchorTarget, .hoverLink, .message-signature, .signature,"
    ".reactionsBar, .likesSummary, .samCodeUnit, .samBannerUnit, .message-cell--threadmark-header time",
    thread_in_address=r"[./](\d+)/?(?:[?&].*)?$",
    thread_on_page=("@data-content-key",),
    page_in_address=r"(?:(?<=/)page-|[?&]page=)(\d+)/?",
    this_page=(".pageNav-page--current", ".PageNav@data-page", ".PageNav .currentPage"),
    page_numbers=(".pageNav-page", ".PageNav nav a", ".PageNav@data-last"),
    counts=(
        LINKED_DATA_REPLIES,
        Count(path="meta[content$=ReplyAction] + meta@content", replies_only=True),
        Count(path="span.icon-with-text", pattern=r"^(\d[\d,]*) repl", replies_only=True),
    ),
    folded=".js-nested-reply-label:not(.hidden)",
    body=(".message-body .bbWrapper", ".messageText", ".MessageCard__content .bbWrapper", ".bbWrapper"),
    author=(
        "@data-author",
        ".message-name .username",
        ".message-name",
        ".MessageCard__user-info__name",
        ".username",
    ),
    time=(
        ".message-attribution-main time, time.message-attribution-main",
        ".MessageCard__date-created time, time.MessageCard__date-created",
        ".datePermalink .DateTime",
        ".messageMeta .DateTime",
        "a[href*='post-'] time",
        "[itemprop=datePublished]",
        "time:not(.message-user *)",
        ".message-attribution-main, .datePermalink, header a[href*='post-']",
        ".DateTime:not(.extraUserInfo *), small:not(.extraUserInfo *)",
    ),
    edit_note=".message-lastEdit, .editDate, .MessageCard__last-edit",
    threadmark=".threadmarkLabel, .threadmarker .label",
    deleted=".message--deleted, .deleted, .messageNotice--deleted, .deletedNotice",
    unapproved=".message--moderated, .moderated, .messageNotice--moderated, .moderatedNotice",
    attachments=".message-attachments li.file, .message-attachments li.attachment, .attachedFiles li.attachment",
    link="{url}post-{id}",
    quote=Block(
        whole=".bbCodeBlock--quote, .bbCodeQuote",
        heading=".bbCodeBlock-title, .attribution",
        name=("@data-quote", "@data-author", ".bbCodeBlock-title, .attribution"),
    ),
    spoiler=Block(
        whole=".bbCodeSpoiler, .bbCodeSpoilerContainer",
        heading="button",
        name=(".bbCodeSpoiler-button-title, .SpoilerTitle",),
    ),
    code=Block(whole=".bbCodeBlock--code, .bbCodeCode, .bbCodePHP, .bbCodeHtml", heading=".bbCodeBlock-title, .type"),
    inline_spoiler=".bbCodeInlineSpoiler",
    mention=".username",
    preview=".bbCodeBlock--unfurl",
)
