"""A loopback relay in front of a forum. It can hold one call, so that a test kills the service at a chosen moment."""

import http.client
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


@dataclass
class Hold:
    path: str
    delivered: bool
    reached: threading.Event = field(default_factory=threading.Event)


class Relay(ThreadingHTTPServer):
    def __init__(self, forum_url):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.forum = urlsplit(forum_url).netloc
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        self.next_hold = None

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def hold(self, path, delivered):
        """The next POST to `path` gets no answer. `delivered` says whether the forum acts on it."""
        self.next_hold = Hold(path, delivered)
        return self.next_hold.reached


class _Handler(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        hold = self.server.next_hold
        if hold and (self.command, self.path) == ("POST", hold.path):
            self.server.next_hold = None
            if hold.delivered:
                self.forward(body)
            hold.reached.set()
            self.server.closing.wait()
            return
        response, content = self.forward(body)
        with suppress(ConnectionError):  # the service may have been killed meanwhile
            self.send_response_only(response.status)
            for name, value in response.getheaders():
                if name.lower() not in ("connection", "transfer-encoding"):
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = relay

    def forward(self, body):
        with closing(http.client.HTTPConnection(self.server.forum, timeout=60)) as forum:
            forum.request(self.command, self.path, body or None, dict(self.headers))
            response = forum.getresponse()
            return response, response.read()
