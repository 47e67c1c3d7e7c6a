"""Our plugin in a real Misago: badges, and webhooks that never get in a member's way."""

import json
import queue
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from bs4 import BeautifulSoup

from forum_bridge.forums.signed import HEADER, signature
from tests.live.misago.members import member, setting
from tests.live.misago.test_battle import Table
from tests.live.process import PATIENCE, Process

pytestmark = pytest.mark.live


@pytest.fixture
def port():
    return int(setting("WEBHOOK_PORT"))


@pytest.fixture
def next_delivery(port):
    """Stands where the referee would, and gives the next delivery about a place."""
    arrived = queue.Queue()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            arrived.put((self.headers[HEADER], self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(202)
            self.end_headers()

    def about(place):
        while True:
            signed, body = arrived.get(timeout=PATIENCE)
            assert signed == signature(setting("WEBHOOK_SECRET"), body)
            delivery = json.loads(body)
            if (delivery.pop("kind"), str(delivery.pop("place"))) == (place.kind, place.id):
                return delivery

    with HTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield about
        server.shutdown()


@pytest.mark.parametrize(
    ("typed", "badges", "text"),
    [
        ("Go. [move]act under fire[/move]", ["act under fire"], "Go. act under fire"),
        ('[MOVE="go aggro"]She **glares**.[/Move]', ["go aggro"], "go aggro She glares."),
        ("[move]a[/move] [move=b]c[/move]", ["a", "b"], "a b c"),
        ("[move]2*3*4 <b>&[/move](aside)", ["2*3*4 <b>&"], "2*3*4 <b>&(aside)"),
        ("[move=<i>]<u>[/move]", ["<i>"], "<i> <u>"),
        ("[move]unclosed [move]end[/move]", ["end"], "[move]unclosed end"),
        ("&#91;move&#93;end&#91;/move&#93;", [], "[move]end[/move]"),
        ("`[move]end[/move]`", [], "[move]end[/move]"),
        ("[code]\n[move]end[/move]\n[/code]", [], "[move]end[/move]"),
        ("```\n[move]end[/move]\n```", [], "[move]end[/move]"),
    ],
)
def test_live_tags_show_as_badges_and_text_stays_text(typed, badges, text):
    page = BeautifulSoup(member("ana").call("POST", "/api/parse-markup/", {"post": typed})["parsed"], "lxml")
    assert [badge.text for badge in page.select("span.move[style]")] == badges
    assert page.text.strip() == text


def test_each_change_is_delivered_once_and_private_text_never(next_delivery):
    ana, mod = member("ana"), member("mod")
    thread = ana.start_thread("Deliveries", "The first post.")
    assert next_delivery(thread)["text"] == "The first post."
    post = ana.post(thread, "A reply – in time.")
    ids = {"post": int(post), "forum": int(setting("GAMES"))}
    assert next_delivery(thread) == {**ids, "text": "A reply – in time."}
    ana.edit(thread, post, "An edit.")
    assert next_delivery(thread) == {**ids, "text": "An edit."}
    for hidden, text in ((True, ""), (False, "An edit.")):
        mod.change(thread, "is-hidden", hidden, post)
        assert next_delivery(thread) == {**ids, "text": text}
    mod.delete(thread, post)
    assert next_delivery(thread) == {**ids, "text": ""}

    private = ana.start_conversation("Between us", "A secret.", to=["ben"])
    assert next_delivery(private) == {"post": int(ana.posts(private)[0].id)}
    reply = ana.post(private, "Another secret.")
    assert next_delivery(private) == {"post": int(reply)}


def test_a_post_succeeds_while_the_referee_is_down_or_hangs(port):
    ana = member("ana")
    thread = ana.start_thread("Nobody home", "The port is closed.")
    with socket.create_server(("127.0.0.1", port)) as silent:
        silent.settimeout(PATIENCE)
        post = ana.post(thread, "The port never answers.")
        with silent.accept()[0] as held:
            held.settimeout(PATIENCE)
            assert held.recv(4) == b"POST"
            later = ana.post(thread, "And still it hangs.")
    assert [seen.id for seen in ana.posts(thread)][1:] == [post, later]


def test_moves_edits_and_messages_are_answered_with_polling_set_to_an_hour(tmp_path, port):
    mc, ana = member("mc"), member("ana")
    settings = {"forum": "misago", "url": setting("URL"), "username": "referee", "password": setting("PASSWORD")}
    settings |= {"poll_seconds": 3600, "webhook_secret": setting("WEBHOOK_SECRET")}
    with Process(tmp_path, port=port, **settings) as service:
        table = Table(service.start())
        opening = f"Dust, and a lone truck.\n\n[move]start game {table.name}[/move] [move]npc Dremmer: 2-harm[/move]"
        table.thread = mc.start_thread(table.name, opening)
        table.next_post()
        ana.start_conversation("Not for the referee", "[move]status[/move]", to=["ben"])
        table.play(ana, "[move]join as Keeler: hard +2, cool +1, hot -1, sharp +1, weird 0, shotgun 3-harm[/move]")
        assert "cool +1" in table.play(ana, "[move=act under fire]Keeler runs for the truck, **head down**.[/move]")

        post = ana.post(table.thread, "She kicks the door in.")
        table.play(mc, "[move]status[/move]")  # by now the post has been read without its tag
        ana.edit(table.thread, post, "She kicks the door in. [move]seize by force vs Dremmer[/move]")
        assert "hard +2" in table.next_post()

        asked = ana.start_conversation("A question", "[move]help[/move]")
        assert "[move]" in table.wait(lambda: table.replies(ana, asked), "a private answer")[0]
    assert "ERROR" not in service.log
