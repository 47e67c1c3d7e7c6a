import pytest

from tests.webhook.hosted.table import loaded_host


@pytest.fixture
def host():
    return loaded_host()


@pytest.fixture
def mc(host):
    return host.start()


@pytest.fixture
def ana(mc):
    return mc.invite("ana", "Keeler")


@pytest.fixture
def ben(mc):
    return mc.invite("ben", "Bish")
