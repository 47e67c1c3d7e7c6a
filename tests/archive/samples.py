"""Small archives for the writers' tests."""

import io
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from forum_bridge.archive.model import Archive, Character, Game, HarmMark, Image, Outcome, Post, Seed, UnplayedTag
from forum_bridge.bbcode import to_html

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
WEBP = "UklGRhoAAABXRUJQVlA4TA0AAAAvAAAAEAcQERGIiP4HAA=="
HOSTILE = [
    "<script>document.title='ran'</script><img src=x onerror=\"document.title='ran'\">kept",
    '<a href=" jaVascript:alert(1)">kept</a><a href="image:map">b</a><a href="#top">c</a><a href="http://[">d</a>',
    '<p style="background: url(https://else.example/a); position: fixed; color: rgb(1..,%%)">kept</p>',
    '<img src="https://else.example/a b.png" alt="<kept>"><iframe src="https://else.example/"></iframe>',
    '<a href="https://else.example/a|b^[c]%zz?q={é}#x#y">kept</a><a href="https://bü.example:x/">b</a>',
    '<a href="https://bü.example/"></a><a href="mailto:a b@else.example">kept</a><a href="http://a b/">c</a>',
    "<b><details><summary><p>x</p></summary>kept<summary>y</summary></details></b><details></details>",
    "<li>kept</li><ul>a<b>b</b><ul><li>c</ul></ul><dd>d</dd><dl>e</dl><summary>f</summary><h1><div>g</div></h1>",
    "<table><tfoot><tr><th><h2>kept</h2></tfoot><caption><table></table></caption><thead></table><table></table>",
    '<a href="https://else.example/"><table><td colspan=0><a href="https://else.example/b">kept</a></table></a>',
    "<p><button><p>kept</p></button></p><pre>\n\n\nx<hr></pre><ol type=z start=q><li>y</ol>\x00\x0b&#1;&#xffff;&nbsp;",
    "<blockquote>" * 400 + "kept",
    '<img src="image:photo"><img src="image:broken"><img src="image:absent"><strike>kept</strike>',
]


def at(minute):
    return datetime(2025, 3, 1, 20, tzinfo=UTC) + timedelta(minutes=minute)


def post(number, html="Text", **fields):
    return Post(**{"id": str(number), "author": "ana", "posted_at": at(number), "html": html} | fields)


def outcome(post_id, minute, html):
    return Outcome(post_id=post_id, at=at(minute), entries=[minute], html=html)


def mark(character, minute, left):
    return HarmMark(character=character, at=at(minute), entry=None, post_id=None, harm_left=left, harm_max=6)


def thread(posts, **fields):
    return Archive(**{"title": "The Salt Road", "made_at": at(99), "posts": posts} | fields)


def played():
    opening = "[quote=mc]The gate is shut.[/quote]Keeler climbs it. [move]single combat vs Dremmer[/move]"
    colours = " ".join(f"[color={name}]{name}[/color]" for name in ("black", "navy", "yellow", "white", "red"))
    reply = f"{colours} [ispoiler]a trap[/ispoiler][spoiler=Later]The well is dry.[/spoiler][code]{'x' * 200}[/code]"
    game = Game(
        name="Salt",
        mcs=["mc"],
        cast=[
            Character(name="Keeler", player="ana", status="active", harm_left=4, harm_max=6, sheet="hard +2"),
            Character(name="Dremmer", player=None, status="active", harm_taken=2),
        ],
        outcomes=[outcome("1", 2, "<b>Keeler</b> rolls 8, a weak hit.")],
        harm=[mark("Keeler", 0, 6), mark("Bish", 1, 6), mark("Keeler", 2, 3), mark("Bish", 3, 5), mark("Keeler", 4, 4)],
        seeds=[Seed(hash="a1" * 32, seed="b2" * 32, digest="c3" * 32, rolls=[])],
    )
    posts = [
        post(1, to_html(opening), url="https://forum.example/posts/1", edited=True),
        post(2, "The referee's reply", author="referee", by_referee=True),
        post(3, to_html(reply) + '<img src="image:map" alt="A map">', author="mc"),
    ]
    images = {"map": Image(media_type="image/png", base64=PNG, url="https://forum.example/map.png")}
    return thread(posts, game=game, images=images, gaps=["Page 2 was not saved."], url="https://forum.example/t/1")


def troubled():
    """The same game goes on, with a refused tag, an edited one, a late pick, and results that have no post."""
    archive = played()
    refused = UnplayedTag(place=0, text="fly away", cause="refused")
    edited = UnplayedTag(place=1, text="roll 2d6+3", cause="edited")
    archive.posts += [
        post(4, to_html("She jumps. [move]fly away[/move]"), unplayed_tags=(refused,)),
        post(6, to_html("[move]pick 1[/move] [move]roll 2d6+3[/move]"), unplayed_tags=(edited,), tag_changed=True),
    ]
    picked = replace(outcome("1", 6, "Picks little harm."), later_post_id="6")
    archive.game.outcomes += [outcome("5", 5, "Bish rolls 4."), picked, outcome(None, 7, "Bish heals 1.")]
    return archive


def hostile():
    archive, name = troubled(), "</title><script>document.title='ran'</script>\x01&"
    archive.title = archive.language = archive.game.cast[0].name = archive.game.harm[0].character = name
    archive.posts += [
        post(10 + n, html, author=name, threadmark=name * (n % 2), url="javascript:alert(1)")
        for n, html in enumerate(HOSTILE)
    ]
    archive.game.outcomes += [outcome(None, -5, html) for html in HOSTILE]
    archive.images["photo"] = Image(media_type="image/webp", base64=WEBP, url="https://forum.example/a.webp")
    archive.images["broken"] = Image(media_type="image/png", base64="AAAA", url="javascript:alert(1)")
    return archive


def written(write, archive):
    write(archive, out := io.BytesIO())
    return out.getvalue()
