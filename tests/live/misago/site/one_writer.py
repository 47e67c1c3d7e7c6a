"""Let the test forum handle one write at a time.

Misago can deadlock in PostgreSQL when two members post in a category at once, and one of them gets a 500. With its
tasks run inline, as here, it can even answer 200 to a post that it then rolls back.
"""

import threading


def middleware(respond):
    turn = threading.Lock()

    def in_turn(request):
        if request.method in ("GET", "HEAD"):
            return respond(request)
        with turn:
            return respond(request)

    return in_turn
