"""The parser against the `bbcode` package, and its growth on awkward input, in processor time."""

import random
import sys
from collections.abc import Callable
from functools import partial
from time import process_time

import bbcode as peer  # type: ignore[import-untyped]

from forum_bridge.bbcode import MISAGO, XENFORO, Syntax, find_tags, parse, to_html

from .ratios import at_least, at_most, best_times

STORY = "Keeler kicks the door in, and the dust rolls past her boots. Nobody in the room so much as breathes. "
# Only tags that both parsers know, but for the move.
MARKUP = [
    "[b]Dremmer[/b] ",
    "[I]“Not today,”[/I] ",
    "[color=red]blood[/color] ",
    "[url=https://forum.example/threads/12/]last time[/url] ",
    '[quote="ana"]She runs for the truck.[/quote]\n',
    "[list]\n[*]shotgun\n[*]machete\n[/list]\n",
    "[OOC: back on Friday]\n\n",
    "\n\n",
]
AWKWARD: dict[str, tuple[Syntax, Callable[[int], str]]] = {
    "unclosed tags": (XENFORO, lambda count: "[b]x" * count),
    "nested tags": (XENFORO, lambda count: "[quote]" * count + "x" + "[/quote]" * count),
    "crossed tags": (XENFORO, lambda count: "[b][i]x[/b][/i]" * count),
    "unclosed moves": (XENFORO, lambda count: "[move]x " * count),
    "unclosed images": (XENFORO, lambda count: "[img]a [url]b " * count + "[/img][/url]"),
    "bare addresses": (XENFORO, lambda count: "[list][b]http://a(www.b(" * count),
    "mistyped moves": (XENFORO, lambda count: "[mvoe]x[/move (move) y[/move] [move]z[move] " * count),
    "stray closers": (XENFORO, lambda count: "x[/move]\n[s][move]y[/move]" * count),
    "unfinished options": (XENFORO, lambda count: '[url="x [b=' * count),
    "Markdown delimiters": (MISAGO, lambda count: "*a `b ~~c [d](" * count),
    "Markdown blocks": (MISAGO, lambda count: "> a\n\n```b\n- c\n" * count),
}


def story_posts(count: int) -> list[str]:
    """Posts of about 2 KB, each with eight pieces of markup and a move."""
    choose = random.Random(1).choice
    move = "[move]seize by force vs Dremmer, pick 1, 2[/move]"
    return ["".join(STORY * 2 + choose(MARKUP) for _ in range(8)) + move for _ in range(count)]


def read_all(function: Callable[[str], object], posts: list[str]) -> None:
    for post in posts:
        function(post)


def read_every_way(post: str, syntax: Syntax) -> object:
    scan = find_tags(post, syntax=syntax)
    return parse(post, syntax=syntax), to_html(post, syntax=syntax), scan.lines, scan.dead


def main() -> int:
    posts = story_posts(300)
    # The peer's extras are off, since this parser does not link bare addresses or swap dashes either.
    other = peer.Parser(replace_links=False, replace_cosmetic=False)
    met = []
    for label, ours, theirs, target in (("parse", parse, other.tokenize, 3), ("HTML", to_html, other.format, 2)):
        our_time, their_time = best_times(
            partial(read_all, ours, posts), partial(read_all, theirs, posts), rounds=15, clock=process_time
        )
        detail = f"{our_time / len(posts) * 1e6:.0f} us a post"
        met.append(at_least(f"{label}: speed against bbcode", their_time / our_time, target, detail))
    for label, (syntax, make) in AWKWARD.items():
        small, large = best_times(
            partial(read_every_way, make(1_000), syntax),
            partial(read_every_way, make(10_000), syntax),
            clock=process_time,
        )
        met.append(at_most(f"{label}: time for 10x the input", large / small, 15))
    for label, syntax in (("XenForo", XENFORO), ("Misago", MISAGO)):
        (seconds,) = best_times(partial(read_all, partial(find_tags, syntax=syntax), posts), clock=process_time)
        print(f"find_tags on {label}: {seconds / len(posts) * 1e6:.0f} us a post")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
