"""Games that have ended, because they were archived or their last thread was removed. They keep their characters."""

from forum_bridge.bridge.referee.context import PostContext
from forum_bridge.rules.model import commands as c
from forum_bridge.rules.model import events as e
from forum_bridge.store import archives, log


def allows(command: c.Command) -> bool:
    """Whether an ended game accepts this command: only views, `set page`, and `add thread`, which reopens it."""
    is_for_the_page = isinstance(command, c.Set) and command.setting == "page"
    return is_for_the_page or isinstance(command, c.Show | c.ShowNpcs | c.AddThread)


def explanation(context: PostContext, game_id: int) -> str:
    name = context.game(game_id).name
    joined = [row.event.fact for row in log.public_since(context.tx, game_id, 0, e.ThreadSet)]
    last = next(fact.thread for fact in reversed(joined) if isinstance(fact, e.ThreadSet))
    url = context.deps.whole_url(last.url)
    if (job := archives.closed_by(context.tx, last.id)) and job.game_id == game_id:
        return f"{name} is archived. Its MC can reopen it by sending me “unarchive {url}”."
    return (
        f"{name} has no thread any more. Its MC can reopen it, with its characters, by sending me “add thread {url}”."
    )
