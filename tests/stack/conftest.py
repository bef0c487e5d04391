import pytest

from tests.stack.support import User


@pytest.fixture
def newcomer(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    return User(home)
