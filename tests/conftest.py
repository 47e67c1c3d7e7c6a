"""Property tests try the same cases on every run and every machine, and no test leaves a database behind."""

import gc
import logging

import pytest
from flask import Flask
from hypothesis import HealthCheck, settings
from jinja2 import FileSystemBytecodeCache, Undefined
from jinja2.utils import missing

from forum_bridge.cli import GC_THRESHOLD
from forum_bridge.store import database
from tests.live import postgres
from tests.store import databases

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(GC_THRESHOLD)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since the tests that start the service spend much of their time waiting."""
    return (yield) + 1


def pytest_collection_finish():
    gc.freeze()  # as the command line does after its imports


class _OnlyVariablesMayBeMissing(Undefined):
    """mypy can't see into templates, and Jinja shows a field that has been renamed as nothing."""

    def __init__(self, hint=None, obj=missing, name=None, **more):
        assert obj is missing, f"A template uses `{name}`, which {type(obj).__name__} lacks."
        super().__init__(hint, obj, name, **more)


@pytest.fixture(scope="session", autouse=True)
def _templates_compiled_once(tmp_path_factory):
    """Many tests make an application of their own, and compiling its templates takes longer than the test."""
    cache = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    Flask.jinja_options = {"bytecode_cache": cache, "undefined": _OnlyVariablesMayBeMissing}


@pytest.fixture(scope="session", autouse=True)
def _sql_compiled_once():
    """Each new engine would otherwise spend a tenth of a second compiling the same statements."""
    database.create_engine = databases.engine_with_compiled_sql


@pytest.fixture(scope="session", autouse=True)
def _shared_databases():
    databases.prepare()
    yield
    databases.drop()


@pytest.fixture(autouse=True)
def _nothing_left_behind():
    shared = len(databases.opened)
    yield
    databases.drop(keep=shared)
    logging.getLogger("forum_bridge").setLevel(logging.NOTSET)  # a command may have turned the log on


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A PostgreSQL server that tests may restart."""
    state = tmp_path_factory.mktemp("cluster")
    yield postgres.start(state)
    postgres.stop(state)
