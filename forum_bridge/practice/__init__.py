"""The practice forum that `forum-bridge demo` serves. It is kept in memory, and the real referee answers on it."""

import re

from flask import Flask, abort, request

import webhook
from forum_bridge.practice import pages
from forum_bridge.practice.board import Board
from webhook import protection

_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)


def create_app(board: Board) -> Flask:
    app = webhook.create_app(board.service, sticky_args=("as",))
    app.before_request(_refuse_strangers)
    app.register_blueprint(pages.routes(board))
    return app


def _refuse_strangers() -> None:
    """The practice forum has no passwords, so other sites must not reach it."""
    # This stops DNS rebinding: a site can point its own name at 127.0.0.1, but the browser sends that name as Host.
    if not _LOOPBACK.fullmatch(request.headers.get("Host", "")):
        abort(403, "The practice forum answers only at 127.0.0.1 or localhost.")
    if protection.sent_from_another_site():
        abort(403, "The practice forum takes posts only from its own pages.")
