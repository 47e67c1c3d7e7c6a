"""The practice forum's routes. `?as=` names the member, so each tab can be a different person."""

import secrets
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from forum_bridge.forums import Account, Post
from forum_bridge.practice.board import MEMBERS, Board
from forum_bridge.practice.suggestions import Box
from forum_bridge.practice.visit import Visit
from forum_bridge.scenes import stage

NO_SUCH_POST = "That post has been deleted, or is in someone else's messages."
ARRIVED_ALREADY = "That was posted already, so it did not count twice. To post it once more, send it again."
CLOSED = "This thread is archived, so nothing in it can be posted or changed."


def _member(board: Board) -> Account:
    member = board.members.get(request.args.get("as", MEMBERS[0]))
    return member or abort(404, f"The members of this forum are {', '.join(MEMBERS)}.")


def _typed(board: Board) -> tuple[str, str | None]:
    """The submitted text, and the reason why it can't be posted, or None if it can."""
    text = request.form.get("text", "").replace("\r\n", "\n").strip()
    limit = board.forum.dialect.limit
    if len(text) > limit:
        return text, f"A post has at most {limit:,} characters, and this has {len(text):,}."
    return text, None if text else "Write something first."


def _redirect_to(box: Box, anchor: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(f".{box}", _anchor=anchor), 303)


def _show_or_post(board: Board, box: Box) -> ResponseReturnValue:
    """Show the thread or the member's messages or, for a POST, write there."""
    member, problem = _member(board), None
    draft = f"[move]{request.args['line']}[/move]" if "line" in request.args else ""
    if request.method == "POST":
        draft, problem = _typed(board)
        if box == "thread" and board.forum.thread(board.thread.id).locked:
            problem = CLOSED
        if not problem:
            if not board.is_first_try(request.form.get("once", ""), draft):
                abort(409, ARRIVED_ALREADY)
            if box == "thread":
                return _redirect_to(box, f"post-{board.forum.post(member, board.thread, draft).id}")
            stage.message(board.forum, member, draft)
            return _redirect_to(box, "latest")
    # Check this before reading the posts, so that a page which lacks a reply is always marked as awaiting it.
    awaiting = board.referee_is_busy()
    if box == "thread":
        template, posts = "practice/thread.html", board.forum.posts(board.thread)
    else:
        template, posts = "practice/messages.html", board.messages(member)
        board.mark_read(member, posts)
    form = {"draft": draft, "problem": problem, "once": secrets.token_hex(16)}
    page = render_template(template, visit=Visit(board, member, box), posts=posts, awaiting=awaiting, **form)
    return page, 400 if problem else 200


def _own_post(board: Board, post_id: str) -> Post:
    """The post to edit or delete. Aborts unless it is the member's own, in a thread that is still open."""
    post = board.forum.post_at(board.thread, post_id) or abort(404, NO_SUCH_POST)
    if post.author != _member(board):
        abort(403, "You can change only your own posts.")
    if board.forum.thread(board.thread.id).locked:
        abort(403, CLOSED)
    return post


def routes(board: Board) -> Blueprint:
    blueprint = Blueprint("practice", __name__, template_folder="templates", static_folder="static")

    @blueprint.url_defaults
    def stay_the_same_member(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint != "practice.static":
            values.setdefault("as", name if (name := request.args.get("as")) in MEMBERS else MEMBERS[0])

    @blueprint.get("/")
    def home() -> ResponseReturnValue:
        return _redirect_to("thread")

    @blueprint.route(f"/threads/{board.thread.id}/", methods=["GET", "POST"])
    def thread() -> ResponseReturnValue:
        return _show_or_post(board, "thread")

    @blueprint.route("/messages/", methods=["GET", "POST"])
    def conversation() -> ResponseReturnValue:
        return _show_or_post(board, "conversation")

    @blueprint.get("/posts/<post_id>/")
    def post(post_id: str) -> ResponseReturnValue:
        is_message = any(each.id == post_id for each in board.messages(_member(board)))
        if not is_message and not board.forum.post_at(board.thread, post_id):
            abort(404, NO_SUCH_POST)
        return _redirect_to("conversation" if is_message else "thread", f"post-{post_id}")

    @blueprint.route("/posts/<post_id>/edit", methods=["GET", "POST"])
    def edit(post_id: str) -> ResponseReturnValue:
        own = _own_post(board, post_id)
        draft, problem = _typed(board) if request.method == "POST" else (own.text, None)
        if request.method == "POST" and not problem:
            if draft != own.text:
                board.forum.edit(board.thread, own.id, draft)
            return _redirect_to("thread", f"post-{own.id}")
        visit = Visit(board, _member(board), "thread")
        page = render_template("practice/edit.html", visit=visit, post=own, draft=draft, problem=problem)
        return page, 400 if problem else 200

    @blueprint.post("/posts/<post_id>/delete")
    def delete(post_id: str) -> ResponseReturnValue:
        board.forum.delete(board.thread, _own_post(board, post_id).id)
        return _redirect_to("thread", "latest")

    @blueprint.app_errorhandler(HTTPException)
    def explain(error: HTTPException) -> ResponseReturnValue:
        if error.code == 413:
            error.description = f"A post has at most {board.forum.dialect.limit:,} characters."
        return render_template("practice/error.html", error=error), error.code or 500, error.get_headers()

    return blueprint
