import pytest

from support.github_api import serve_api
from support.hub import Hub
from support.job import Job


@pytest.fixture
def api():
    with serve_api() as api:
        yield api


@pytest.fixture
def hub(tmp_path):
    return Hub(tmp_path)


@pytest.fixture
def job(hub):
    """A run by hand on `main`, in which the agent is yet to work."""
    return Job(hub, "workflow_dispatch", hub.main)
