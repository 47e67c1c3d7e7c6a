"""GET /healthz, and GET /metrics for Prometheus. No label names a game or a player."""

import hmac
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from flask import Blueprint, Response, abort, request
from prometheus_client import Counter
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector

from forum_bridge.bridge import Service
from forum_bridge.store import StoreUnavailable, inbox, outbox


def _gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"forum_bridge_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


@dataclass
class _Metrics(Collector):
    """Collects the metrics when Prometheus asks for them, so that they add no work to the referee's loops."""

    service: Service
    deliveries: Counter

    def collect(self) -> Iterator[Metric]:
        service, bridge = self.service, self.service.bridge
        yield from self.deliveries.collect()
        yield CounterMetricFamily("forum_bridge_posts_handled", "Posts and messages handled.", bridge.referee.handled)
        yield CounterMetricFamily("forum_bridge_posts_set_aside", "Posts stopped by a fault.", bridge.referee.set_aside)
        yield CounterMetricFamily("forum_bridge_replies_sent", "Replies sent.", bridge.sender.sent)
        yield _gauges("loop_age_seconds", "Time since the loop last made progress.", "loop", service.ages())
        yield GaugeMetricFamily("forum_bridge_key_refused", "1 if the forum refuses the key.", service.key_refused)
        yield GaugeMetricFamily("forum_bridge_leading", "1 for the referee, 0 for a standby.", service.leading)
        yield GaugeMetricFamily("forum_bridge_unreadable_places", "Places that stay unreadable.", service.unreadable)
        slow = sum(call.slow for call in service.calls.open)
        yield GaugeMetricFamily("forum_bridge_slow_calls", "Calls that the forum is slow to answer.", slow)
        ahead = service.deps.skew.ahead
        yield GaugeMetricFamily("forum_bridge_clock_skew_seconds", "The forum's clock less this machine's.", ahead)
        try:
            with service.deps.store.read() as tx:
                posts, replies = inbox.counts(tx), outbox.counts(tx)
        except StoreUnavailable:
            return  # leave the queues' depths out, since reporting 0 would be false
        yield _gauges("inbox_depth", "Posts that have not run.", "state", posts)
        yield _gauges("outbox_depth", "Replies that have not gone out.", "state", replies)


def routes(service: Service, token: str | None, deliveries: Counter) -> Blueprint:
    blueprint = Blueprint("monitoring", __name__)

    @blueprint.get("/healthz")
    def healthz() -> tuple[dict[str, str], int]:
        if not service.healthy():
            return {"status": "failing"}, 503
        # Still 200: other games go on, and a restart would not make the place readable.
        return {"status": "degraded" if service.unreadable else "ok"}, 200

    @blueprint.get("/metrics")
    def metrics() -> Response:
        if not token:
            abort(404)
        scheme, _, given = request.headers.get("Authorization", "").partition(" ")
        sent = given.strip(" ").encode("latin-1", "replace")  # WSGI hands a header's bytes over as Latin-1
        if scheme.lower() != "bearer" or not hmac.compare_digest(sent, token.encode()):
            return Response("The token is wrong or missing.\n", 401, {"WWW-Authenticate": "Bearer"}, "text/plain")
        encode, content_type = choose_encoder(request.headers.get("Accept", ""))
        return Response(encode(_Metrics(service, deliveries)), content_type=content_type)

    return blueprint
