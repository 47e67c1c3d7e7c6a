"""Writes the warnings about what is missing or uncertain in a thread's saved pages."""

from collections.abc import Sequence

from forum_bridge.archive.saved.dates import ORDERS, Order, PossibleDates
from forum_bridge.archive.saved.page import Page, PostCopy

_NAMED = 5  # the most posts that one warning lists


def find(pages: list[Page], copies: list[PostCopy]) -> list[str]:
    """Every warning except the one about the order of dates. `copies` are the posts that the archive keeps."""
    kept = {copy.post.id for copy in copies}
    left_out = {post_id for page in pages for post_id in page.deleted | page.unapproved}
    unread = {post_id for page in pages for post_id in page.unread} - kept - left_out
    # Compare with the forum's count of posts only if no missing or incomplete page explains the difference.
    gaps = _unsaved(pages) + _incomplete(pages) or _fewer_than_counted(pages, len(kept | left_out | unread))
    unread -= {page.cut_post for page in pages}
    if unread:
        gaps.append(f"Text is missing: none was found for the forum's {_posts(sorted(unread, key=int))}.")
    if names := [page.path.name for page in pages if page.has_unknown_posts and not page.location.total]:
        gaps.append(f"Posts may be missing: {names[0]} has text that looks like a post, in markup that is not known.")
    if any(page.lacks_comments for page in pages):
        gaps.append("Comments under posts are missing: a page shows only some of them.")
    # These warnings use the archive's numbers for posts, counting from 1, and not the forum's ids.
    if nameless := [str(number) for number, copy in enumerate(copies, 1) if not copy.has_author]:
        gaps.append(f"No author was found for {_posts(nameless)}.")
    if undated := [str(number) for number, copy in enumerate(copies, 1) if not copy.possible_dates]:
        gaps.append(f"No full date was found for {_posts(undated)}.")
    return gaps


def doubtful_dates(posts: list[PossibleDates], order: Order, rivals: list[Order]) -> list[str]:
    """Warns if dates read in `order` may be wrong. `rivals` are the orders that fit the pages equally well."""
    if misfits := [str(number) for number, each in enumerate(posts, 1) if each and order not in each]:
        fitting = [other for other in ORDERS if all(other in each for each in posts if each)]
        advice = f"Archive again with {_options(fitting)}." if fitting else "Save every page with the same settings."
        return [f"Dates may be wrong: they were read {order}, which does not fit {_posts(misfits)}. {advice}"]
    for each in filter(None, posts):
        if others := [other for other in rivals if each.get(other, each[order]) != each[order]]:
            parts = "Days, months and years" if "year-first" in (order, *others) else "Days and months"
            return [
                f"{parts} may be swapped: the pages don't show which comes first. Dates were read {order}, the first "
                f"in doubt as {each[order].day} {each[order]:%B %Y}. If that is wrong, archive again with "
                f"{_options(others)}."
            ]
    return []


def _options(orders: list[Order]) -> str:
    return " or ".join(f"--dates {order}" for order in orders)


def _posts(numbers: Sequence[str]) -> str:
    if len(numbers) == 1:
        return f"post {numbers[0]}"
    more = " and others" if len(numbers) > _NAMED else ""
    return f"{len(numbers)} posts ({', '.join(numbers[:_NAMED])}{more})"


def _unsaved(pages: list[Page]) -> list[str]:
    last = max(page.location.last for page in pages)
    known = any(page.location.last_is_known and page.location.last == last for page in pages)
    of = f" of {last}" if known else ""
    gaps, before = [], 0
    for number in [*sorted({page.location.number for page in pages}), last + 1]:
        if number > last > before and not known:
            gaps.append(f"Page {before + 1} and any later pages were not saved.")
        elif number == before + 2:
            gaps.append(f"Page {before + 1}{of} was not saved.")
        elif number > before + 2:
            gaps.append(f"Pages {before + 1} to {number - 1}{of} were not saved.")
        before = number
    return gaps


def _incomplete(pages: list[Page]) -> list[str]:
    """Warns of each page that has no complete copy, because the file is cut off or posts were added later."""
    last = max(page.location.last for page in pages)
    complete = {
        page.location.number
        for page in pages
        if not page.cut_post and (page.location.last > page.location.number or page.location.number == last)
    }
    gaps = {}
    for page in pages:
        if page.location.number in complete:
            continue
        if page.cut_post:
            cause = f"({page.path.name}) is cut off at post {page.cut_post}"
        else:
            cause = "was saved while it was the last page"
        gaps[page.location.number] = f"Page {page.location.number} {cause}, so its later posts may be missing."
    return list(gaps.values())


def _fewer_than_counted(pages: list[Page], held: int) -> list[str]:
    total = max(page.location.total for page in pages)
    advice = "Unfold or scroll to them, then save again."
    if total > held:
        return [f"Posts are missing: the forum counts {total}, and what was saved holds {held}. {advice}"]
    if not total and any(page.folded for page in pages):
        return [f"Posts may be missing: some were folded away when the page was saved. {advice}"]
    return []
