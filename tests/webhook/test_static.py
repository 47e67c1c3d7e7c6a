"""Scripts, styles and pictures have their own types, whatever the system says of their suffixes."""

import mimetypes

import pytest

from tests.webhook.hosted.table import Host


@pytest.mark.parametrize(
    ("suffix", "expected"), [(".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")]
)
def test_a_registry_that_says_text_plain_is_overruled(suffix, expected):
    mimetypes.add_type("text/plain", suffix)  # as Python does with what it finds in a Windows registry
    with Host().app.test_client().get(f"/table/static/table{suffix}") as response:
        assert (response.status_code, response.mimetype) == (200, expected)
