"""A practice forum with the real referee behind it."""

from flask import Flask

import webhook
from forum_bridge.practice import guard, pages
from forum_bridge.practice.board import Board
from forum_bridge.practice.opening import open_board

__all__ = ["Board", "create_app", "open_board"]


def create_app(board: Board) -> Flask:
    app = webhook.create_app(board.service, kept=("as",))
    app.before_request(guard.refuse_strangers)
    app.after_request(guard.add_headers)
    app.register_blueprint(pages.routes(board))
    return app
