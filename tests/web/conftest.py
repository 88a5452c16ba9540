import pytest

from support.web import Site


@pytest.fixture
def site():
    with Site() as running:
        yield running
