"""GET /healthz: a status and no more."""

from flask import Blueprint

from forum_bridge.bridge import Service


def routes(service: Service) -> Blueprint:
    blueprint = Blueprint("health", __name__)

    @blueprint.get("/healthz")
    def healthz() -> tuple[dict[str, str], int]:
        if not service.healthy():
            return {"status": "failing"}, 503
        # Still 200: other games go on, and a restart would not make the place readable.
        return {"status": "degraded" if service.unreadable else "ok"}, 200

    return blueprint
