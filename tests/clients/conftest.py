import pytest

from tests.support.client import Api, ok


@pytest.fixture(scope="session")
def todays_document():
    return ok(Api().get("http://localhost/api/schema"))
