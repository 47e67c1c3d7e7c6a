"""POST /webhook: check the secret, store that a place has changed, and answer."""

from flask import Blueprint, Response, request
from werkzeug.exceptions import RequestEntityTooLarge

from forum_bridge.bridge import Service
from forum_bridge.forums import Malformed, WrongSecret
from forum_bridge.store import StoreUnavailable


def _plain(status: int, text: str) -> Response:
    return Response(text + "\n", status, content_type="text/plain; charset=utf-8")


def routes(service: Service, secret: str) -> Blueprint:
    blueprint = Blueprint("deliveries", __name__)

    @blueprint.post("/webhook")
    def deliver() -> Response:
        headers = {name.lower(): value for name, value in request.headers.items()}
        try:
            if hints := service.desk.forum.hints(secret, headers, request.get_data(cache=False)):
                service.hint(hints)
        except RequestEntityTooLarge:
            return _plain(413, "A delivery is at most 2 MB.")
        except WrongSecret:
            return _plain(401, "The secret is wrong or missing.")
        except Malformed as error:
            return _plain(400, f"The delivery can't be read: {error}")
        except StoreUnavailable:
            return _plain(503, "The database can't be written. Deliver this again later.")
        return _plain(200, "ok")

    return blueprint
