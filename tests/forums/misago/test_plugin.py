"""The plugin on a Misago that has changed: it may stop working, but the forum goes on. Django and Misago are mocks.

tests/live/misago/test_plugin.py runs it in the real 0.39.
"""

import importlib
import sys
from types import ModuleType, SimpleNamespace
from unittest.mock import MagicMock, patch

import pytest

from forum_bridge.admin import plugins

MOCKED = (
    *("django", "django.conf", "django.db", "django.db.models", "django.db.models.signals"),
    *("misago", "misago.categories", "misago.categories.models", "misago.threads", "misago.threads.models"),
    *("markdown", "markdown.util"),
)


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports one of the plugin's modules."""
    plugins.write("misago", tmp_path)
    (marker,) = tmp_path.rglob("misago_plugin.py")
    monkeypatch.syspath_prepend(marker.parents[1])
    modules = {name: MagicMock() for name in MOCKED}
    modules["django.apps"] = SimpleNamespace(AppConfig=object)
    modules["markdown.inlinepatterns"] = SimpleNamespace(InlineProcessor=MagicMock)
    with patch.dict(sys.modules, modules):
        yield lambda name: importlib.import_module(f"{marker.parent.name}.{name}")


def test_a_post_is_saved_though_it_lacks_a_field_that_the_plugin_reads(load, caplog):
    changes = load("changes")
    changes.watch(sender=None)
    saved = changes.post_save.connect.call_args.args[0]
    saved(signal=changes.post_save, instance=SimpleNamespace(pk=7), using="default")
    assert caplog.messages == ["forum-bridge could not report post 7."]


@pytest.mark.parametrize(("gone", "lost"), [("misago.threads.models", "webhooks"), ("markdown.util", "badges")])
def test_the_forum_starts_though_what_the_plugin_imports_is_gone(load, caplog, gone, lost):
    sys.modules[gone] = ModuleType(gone)
    load("apps").ForumBridgeConfig().ready()
    assert f"forum-bridge has no {lost} here. It is made for Misago 0.39." in caplog.messages


def test_a_post_is_parsed_though_the_parser_takes_no_badges(load, caplog):
    load("badges").register(md=object())
    assert caplog.messages == ["forum-bridge could not show badges."]
