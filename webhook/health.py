"""GET /healthz: a status and no more."""

from flask import Blueprint

from forum_bridge.bridge import Service


def routes(service: Service) -> Blueprint:
    blueprint = Blueprint("health", __name__)

    @blueprint.get("/healthz")
    def healthz() -> tuple[dict[str, str], int]:
        return ({"status": "ok"}, 200) if service.healthy() else ({"status": "failing"}, 503)

    return blueprint
