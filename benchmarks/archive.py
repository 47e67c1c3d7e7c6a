"""Memory and time to archive a long thread: BBCode, to cleaned posts, to an HTML file."""

import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta

from forum_bridge.archive.clean import clean
from forum_bridge.archive.formats import html
from forum_bridge.archive.model import Archive, Post
from forum_bridge.bbcode import to_html

from .ratios import at_most

MAX_MB = 300
START = datetime(2025, 1, 1, tzinfo=UTC)
OPENING = "[quote=ana]Who holds gate {0}?[/quote][spoiler]Nobody.[/spoiler][url=https://forum.example/{0}]Map[/url]\n"
PARAGRAPH = (
    "Dust blows over the road, and [b]Keeler[/b] counts the shells that are left in the bag. The truck will not "
    "start before dark. [color=navy]“We walk,”[/color] she says, and nobody at the gate wants to argue.\n\n"
)


def archive_thread(count: int) -> None:
    """Prints the CPU seconds that it took, and this process's peak memory in MB."""
    began = time.process_time()
    posts = []
    for number in range(count):
        body = clean(to_html(OPENING.format(number) + PARAGRAPH * 9 + "[move]fight on[/move]"))
        at = START + timedelta(hours=number)
        posts.append(Post(id=str(number), author=f"player{number % 5}", posted_at=at, html=body))
    with tempfile.TemporaryFile() as out:
        html.write(Archive(title="A long road", made_at=START, posts=posts), out)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(time.process_time() - began, peak / 1e6)


def measure(count: int) -> tuple[float, float]:
    code = f"from benchmarks.archive import archive_thread; archive_thread({count})"
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    return float(seconds), float(megabytes)


def main() -> int:
    # The short run goes on each side of the long one, so that a busy spell slows both.
    (before, _), (large, peak), (after, _) = measure(1_000), measure(10_000), measure(1_000)
    small = (before + after) / 2
    met = [
        at_most("10,000 posts: time against 1,000", large / small, 12, f"{large:.1f} s and {small:.1f} s of CPU"),
        at_most(f"10,000 posts: share of {MAX_MB} MB", peak / MAX_MB, 1, f"{peak:.0f} MB at its peak"),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
