"""Protection against other sites: security headers, and a check on which site a form was sent from."""

from flask import Response, request

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    # The path is a secret, so it is kept out of referrers. Under no-referrer, our own forms would send `Origin: null`.
    "Referrer-Policy": "strict-origin",
    "X-Robots-Tag": "noindex, nofollow",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def add_headers(response: Response) -> Response:
    # `serving.Pages` sends its own 304s without these headers. A 304 with them would reveal that a secret had changed.
    if response.status_code == 304:
        return response
    if request.blueprint not in ("deliveries", "monitoring"):  # no browser reads those
        response.headers.update(HEADERS)
    if request.blueprint in ("table", "downloads"):  # these link to other sites, and post no forms
        response.headers["Referrer-Policy"] = "no-referrer"
    return response


def host_of(url: str) -> str:
    """The host and port, like "example.org:8080"."""
    return url.lower().partition("://")[2].partition("/")[0]


def sent_from_another_site(own_url: str = "") -> bool:
    """Whether the request is a form from another site. `own_url` is our public address, if a proxy changes Host."""
    if request.method in ("GET", "HEAD"):
        return False
    if fetched_from := request.headers.get("Sec-Fetch-Site"):  # browsers send this only over HTTPS or loopback
        return fetched_from not in ("same-origin", "none")
    sender = request.headers.get("Origin") or request.headers.get("Referer")
    return sender is not None and host_of(sender) not in (request.host.lower(), host_of(own_url) or None)
