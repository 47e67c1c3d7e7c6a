"""Property tests try the same cases on every run and every machine, and no test leaves a database behind."""

import pytest
from hypothesis import HealthCheck, settings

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


@pytest.fixture(scope="session", autouse=True)
def _shared_databases():
    databases.prepare()
    yield
    databases.drop()


@pytest.fixture(autouse=True)
def _own_databases():
    shared = len(databases.opened)
    yield
    databases.drop(keep=shared)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A PostgreSQL server that tests may restart."""
    state = tmp_path_factory.mktemp("cluster")
    yield postgres.start(state)
    postgres.stop(state)
