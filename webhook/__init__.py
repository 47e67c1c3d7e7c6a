"""The Flask application, which serves webhooks, health checks and the games' pages. It is not public API."""

import mimetypes
from collections.abc import Collection
from typing import Any

from flask import Flask, request
from prometheus_client import Counter
from werkzeug.exceptions import HTTPException
from werkzeug.routing import RequestRedirect

from forum_bridge.bridge import Service, faults
from forum_bridge.forums.none.adapter import OwnForum
from webhook import deliveries, downloads, hosted, monitoring, protection, serving, table

LARGEST_DELIVERY = 2_000_000
# Python takes media types from the system. A Windows registry may call .js text/plain, which a browser will not run.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class _App(Flask):
    def handle_http_exception(self, e: HTTPException) -> Any:
        """Makes Flask's add-a-slash redirect relative. An absolute URL would lose a proxy's scheme, port and prefix."""
        if isinstance(e, RequestRedirect):
            path = e.new_url.split("/", 3)[3]
            e.new_url = "./" + "../" * (request.environ["PATH_INFO"].count("/") - 1) + path
        return super().handle_http_exception(e)

    def log_exception(self, exc_info: Any) -> None:
        """Flask's default would log the error's message and the path, and an archive's path is its secret link."""
        self.logger.error("%s failed: %s", request.endpoint, faults.describe(exc_info[1]))


def create_app(
    service: Service,
    webhook_secret: str | None = None,
    metrics_token: str | None = None,
    sticky_args: Collection[str] = (),
) -> Flask:
    """`sticky_args` names query arguments that the table page copies into its links, such as the demo's `?as=ana`."""
    for suffix, media_type in _STATIC_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = _App(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_DELIVERY
    app.after_request(protection.add_headers)
    app.wsgi_app = pages = serving.Pages(app.wsgi_app)  # type: ignore[method-assign]
    forum = service.deps.forum
    app.register_blueprint(table.routes(service.deps, pages, sticky_args))
    if isinstance(forum, OwnForum):
        app.register_blueprint(hosted.routes(service, pages, forum))
    if service.deps.config.archives:
        app.register_blueprint(downloads.routes(service.deps.config.archives))
    delivered = Counter("forum_bridge_deliveries", "Webhook deliveries.", ["result"], registry=None)
    if webhook_secret:
        app.register_blueprint(deliveries.routes(service, webhook_secret, delivered))
    app.register_blueprint(monitoring.routes(service, metrics_token, delivered))
    return app
